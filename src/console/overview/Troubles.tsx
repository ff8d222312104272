/** What is wrong with the installation, each with its remedy. */
import { Alert } from 'antd';
import { api } from '../api/client.js';
import { LiftSuspensionButton } from '../members/LiftSuspensionButton.js';
import { useSession } from '../shell/session.js';
import { ActionButton } from '../ui/ActionButton.js';
import { DialogButton } from '../ui/DialogButton.js';
import { t } from '../words/language.js';
import { timeText } from '../words/time.js';

export function PauseButton() {
  const { status, isAdmin } = useSession();
  if (!isAdmin) return null;
  if (status.pauses.some(({ cause }) => cause === 'manual')) {
    return (
      <ActionButton act={() => api.POST('/v1/resume')} done={t({ zh: '已恢复转接', en: 'Sending goes on' })}>
        {t({ zh: '恢复转接', en: 'Resume sending' })}
      </ActionButton>
    );
  }
  return (
    <DialogButton danger label={t({ zh: '暂停转接', en: 'Pause sending' })} act={() => api.POST('/v1/pause')}>
      {t({
        zh: '暂停期间不会向企业微信提交任何转接，已提交的不受影响。恢复后自动继续。',
        en: 'Nothing goes to WeCom until you resume. What it already has goes ahead.',
      })}
    </DialogButton>
  );
}

export function Troubles() {
  const { pauses, suspendedReceivers, callbacks } = useSession().status;
  const silences = [
    { ...callbacks.app, title: { zh: '没有收到客户变更的回调', en: 'Callbacks about customers are silent' } },
    {
      ...callbacks.contacts,
      title: { zh: '没有收到通讯录变更的回调', en: 'Callbacks about members are silent' },
    },
  ].filter(({ silent }) => silent);
  return (
    <>
      {pauses.map(({ cause, reason, remedy }) => (
        <Alert
          key={cause}
          showIcon
          type={cause === 'manual' ? 'warning' : 'error'}
          title={reason}
          description={remedy}
        />
      ))}
      {suspendedReceivers.map(({ member, name, until, reason, remedy }) => (
        <Alert
          key={member}
          showIcon
          type="warning"
          title={t({
            zh: `${name}已暂停接收客户，至${timeText(until)}`,
            en: `${name} receives nobody until ${timeText(until)}`,
          })}
          description={[reason, remedy].join(t({ zh: '', en: ' ' }))}
          action={<LiftSuspensionButton userid={member} />}
        />
      ))}
      {silences.map(({ url, title, remedy }) => (
        <Alert key={url} showIcon type="warning" title={t(title)} description={remedy} />
      ))}
    </>
  );
}
