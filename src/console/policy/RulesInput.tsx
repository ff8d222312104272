import { ArrowDownOutlined, ArrowUpOutlined, DeleteOutlined, PlusOutlined } from '@ant-design/icons';
import { Button, Form, Input, Select } from 'antd';
import { distinct } from '../../domain/sets.js';
import { useTags } from '../api/directory.js';
import { Field } from '../ui/Field.js';
import { Loaded, Nothing } from '../ui/Loaded.js';
import { ColleagueSelect, DepartmentSelect, LabelsSelect, TagSelect } from '../ui/pickers.js';
import { optionsOf, t } from '../words/language.js';
import { ATTRIBUTE_NAMES, WORDS } from '../words/names.js';

const ANY = t({ zh: '不限', en: 'Any' });
const ATTRIBUTES = optionsOf(ATTRIBUTE_NAMES);

const RuleFields = ({ index }: { index: number }) => (
  <>
    <h3>{t({ zh: '当客户符合', en: 'When the customer has' })}</h3>
    <div className="fields">
      <Field name={[index, 'when', 'tags']} label={WORDS.tags}>
        <TagSelect mode="multiple" placeholder={ANY} />
      </Field>
      {ATTRIBUTES.map(({ value }) => (
        <Field key={value} name={[index, 'when', value]} label={ATTRIBUTE_NAMES[value]}>
          <LabelsSelect placeholder={ANY} />
        </Field>
      ))}
    </div>
    <h3>{t({ zh: '就分给', en: 'Give them to' })}</h3>
    <div className="fields">
      <Field name={[index, 'to', 'members']} label={WORDS.member}>
        <ColleagueSelect mode="multiple" placeholder={ANY} />
      </Field>
      <Field name={[index, 'to', 'departments']} label={WORDS.department}>
        <DepartmentSelect mode="multiple" placeholder={ANY} />
      </Field>
      <Field name={[index, 'to', 'same']} label={{ zh: '且须对口', en: 'Who cover the same' }}>
        <Select mode="multiple" options={ATTRIBUTES} placeholder={ANY} />
      </Field>
    </div>
  </>
);

export const RulesInput = () => (
  <Form.List name="rules">
    {(rules, { add, remove, move }) => (
      <div className="stack close whole">
        {rules.map(({ key, name: index }) => (
          <div key={key} className="rule">
            <div className="item">
              <Field
                className="grow"
                name={[index, 'name']}
                label={{ zh: `规则 ${index + 1} 的名称`, en: `Name of rule ${index + 1}` }}
                isRequired
              >
                <Input maxLength={100} />
              </Field>
              <div className="nowrap">
                <Button
                  type="text"
                  aria-label={t({ zh: '上移', en: 'Move up' })}
                  icon={<ArrowUpOutlined />}
                  disabled={index === 0}
                  onClick={() => move(index, index - 1)}
                />
                <Button
                  type="text"
                  aria-label={t({ zh: '下移', en: 'Move down' })}
                  icon={<ArrowDownOutlined />}
                  disabled={index === rules.length - 1}
                  onClick={() => move(index, index + 1)}
                />
                <Button
                  type="text"
                  aria-label={t(WORDS.remove)}
                  icon={<DeleteOutlined />}
                  onClick={() => remove(index)}
                />
              </div>
            </div>
            <RuleFields index={index} />
          </div>
        ))}
        <Button
          type="dashed"
          icon={<PlusOutlined aria-hidden />}
          onClick={() => add({ name: t({ zh: '新规则', en: 'New rule' }), when: {}, to: {} })}
        >
          {t({ zh: '添加规则', en: 'Add a rule' })}
        </Button>
      </div>
    )}
  </Form.List>
);

export const TagGroupsInput = () => (
  <div className="whole">
    <Loaded query={useTags()}>
      {(tags) =>
        tags.length === 0 ? (
          <Nothing>{t({ zh: '企业微信中还没有客户标签', en: 'WeCom has no customer tags yet' })}</Nothing>
        ) : (
          <div className="fields">
            {distinct(tags.map(({ group }) => group)).map((group) => (
              <Field
                key={group}
                name={['tagGroups', group]}
                label={{ zh: `标签组“${group}”`, en: `Tag group “${group}”` }}
              >
                <Select allowClear options={ATTRIBUTES} placeholder={t({ zh: '不使用', en: 'Not used' })} />
              </Field>
            ))}
          </div>
        )
      }
    </Loaded>
  </div>
);
