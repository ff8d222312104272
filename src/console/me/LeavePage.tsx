import { Button, Form } from 'antd';
import { api } from '../api/client.js';
import { useApi } from '../api/queries.js';
import type { Member } from '../api/types.js';
import { LeaveFields } from '../members/LeaveFields.js';
import { useMyUserid } from '../shell/session.js';
import { useAction } from '../ui/ActionButton.js';
import { Failure, Loaded } from '../ui/Loaded.js';
import { Page, Panel } from '../ui/Page.js';
import { t } from '../words/language.js';
import { WORDS } from '../words/names.js';
import { TITLES } from '../words/titles.js';

export default function LeavePage() {
  const myself = { params: { path: { userid: useMyUserid() } } };
  const query = useApi('get', '/v1/members/{userid}', myself);
  const save = useAction(
    {
      act: (body: Pick<Member, 'leave'>) => api.PATCH('/v1/members/{userid}', { ...myself, body }),
      done: t(WORDS.saved),
    },
    { showsOwnError: true },
  );
  return (
    <Page
      isNarrow
      title={t(TITLES.leave)}
      about={t({
        zh: '休假期间不会给你分配客户，你现有的客户不受影响。',
        en: 'Nobody is assigned to you while you are away. Your own customers stay yours.',
      })}
    >
      <Panel>
        <Loaded query={query}>
          {({ leave, onLeave }) => (
            <Form
              name="leave"
              layout="vertical"
              className="stack"
              requiredMark={false}
              initialValues={{ leave }}
              onFinish={save.mutate}
            >
              <p className="quote">
                {t(
                  onLeave
                    ? { zh: '你正在休假。', en: 'You are on leave now.' }
                    : { zh: '你目前没有在休假。', en: 'You are not on leave now.' },
                )}
              </p>
              <div>
                <LeaveFields />
              </div>
              <Failure error={save.error} />
              <Button type="primary" htmlType="submit" loading={save.isPending}>
                {t(WORDS.save)}
              </Button>
            </Form>
          )}
        </Loaded>
      </Panel>
    </Page>
  );
}
