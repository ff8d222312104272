import { InputNumber, Select } from 'antd';
import { api } from '../api/client.js';
import type { operations } from '../api/openapi.js';
import type { Member } from '../api/types.js';
import { useSession } from '../shell/session.js';
import { DialogButton } from '../ui/DialogButton.js';
import { Field } from '../ui/Field.js';
import { LabelsSelect, MemberSelect } from '../ui/pickers.js';
import { figure, optionsOf, t } from '../words/language.js';
import { ATTRIBUTE_NAMES, CAP_NAMES, ROLE_NAMES, WORDS } from '../words/names.js';
import { LeaveFields } from './LeaveFields.js';

type MemberPatch = Omit<
  NonNullable<operations['patchMembersByUserid']['requestBody']>['content']['application/json'],
  'suspendedUntil'
>;

export const patchMember = (userid: string, body: MemberPatch) =>
  api.PATCH('/v1/members/{userid}', { params: { path: { userid } }, body });

export const SKILLS = [
  { name: 'regions', label: ATTRIBUTE_NAMES.region },
  { name: 'industries', label: ATTRIBUTE_NAMES.industry },
  { name: 'languages', label: ATTRIBUTE_NAMES.language },
  { name: 'tiers', label: ATTRIBUTE_NAMES.tier },
] as const;

/** A cleared select gives undefined, which a merge patch would read as "leave it". */
const orNull = (value: unknown) => value ?? null;

export function EditMemberButton({ member }: { member: Member }) {
  const { isAdmin } = useSession();
  const { userid, name, supervisor, supervisorName, caps, effectiveCaps } = member;
  return (
    <DialogButton<MemberPatch, unknown>
      size="small"
      width={680}
      label={t(WORDS.edit)}
      title={name}
      okText={t(WORDS.save)}
      initialValues={member}
      act={(patch) => patchMember(userid, patch)}
      done={t(WORDS.saved)}
    >
      <div className="stack close">
        <h3>{t(WORDS.covers)}</h3>
        <div className="fields pairs">
          {SKILLS.map((skill) => (
            <Field key={skill.name} {...skill}>
              <LabelsSelect />
            </Field>
          ))}
        </div>
        <h3>{t({ zh: '接收额度', en: 'How much they take' })}</h3>
        <div className="fields">
          {optionsOf(CAP_NAMES).map(({ value: cap }) => (
            <Field key={cap} name={['caps', cap]} label={CAP_NAMES[cap]}>
              <InputNumber
                min={0}
                precision={0}
                placeholder={
                  t({ zh: '跟随策略', en: 'As in the policy' }) +
                  (cap in caps ? '' : ` ${figure(effectiveCaps[cap])}`)
                }
              />
            </Field>
          ))}
          <Field name="weight" isRequired label={{ zh: '轮流分配权重', en: 'Weight in the rotation' }}>
            <InputNumber min={0.1} max={1000} />
          </Field>
          <Field name="closeRate" label={{ zh: '成交率（0 到 1）', en: 'Close rate (0 to 1)' }}>
            <InputNumber min={0} max={1} step={0.05} placeholder={t(WORDS.notSet)} />
          </Field>
        </div>
        <h3>{t({ zh: '上级与角色', en: 'Supervisor and role' })}</h3>
        <div className="fields pairs">
          <Field name="supervisor" label={{ zh: '上级', en: 'Supervisor' }} normalize={orNull}>
            <MemberSelect
              allowClear
              statuses={['active']}
              known={supervisor ? { userid: supervisor, name: supervisorName ?? '' } : undefined}
              placeholder={t({ zh: '跟随企业微信', en: 'As in WeCom' })}
            />
          </Field>
          {isAdmin && (
            <Field name="role" label={WORDS.role} normalize={orNull}>
              <Select
                allowClear
                options={optionsOf(ROLE_NAMES)}
                placeholder={t({
                  zh: '部门负责人为主管，其余为销售',
                  en: 'Manager if they lead a department',
                })}
              />
            </Field>
          )}
        </div>
        <h3>{t({ zh: '休假', en: 'Leave' })}</h3>
        <div>
          <LeaveFields />
        </div>
      </div>
    </DialogButton>
  );
}
