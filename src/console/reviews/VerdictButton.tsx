import type { ButtonProps } from 'antd';
import type { ReviewAction } from '../../domain/review.js';
import { api, reply } from '../api/client.js';
import type { operations } from '../api/openapi.js';
import { DismissalField, ReceiverFields, type ReceiverChoice } from '../transfers/ReceiverFields.js';
import { DialogButton } from '../ui/DialogButton.js';
import { useOutcome } from '../ui/useOutcome.js';
import { dotted, t } from '../words/language.js';
import { ACTION_NAMES } from '../words/names.js';

/** Ids, or the filter of a whole list. */
export type ReviewSelection = operations['postReviewsRetry']['requestBody']['content']['application/json'];

const CONSEQUENCES = {
  retry: {
    zh: '先向企业微信核实最新结果，再重新分配并发起。',
    en: 'WeCom is asked for the latest result first. Then it is decided and sent anew.',
  },
  pool: { zh: '放入公海后，任何同事都可以领取。', en: 'Any colleague can claim from the pool.' },
  accept: {
    zh: '重新读取企业微信，并以其中的归属为准。',
    en: 'WeCom is read again, and the owner that it shows is recorded.',
  },
};

function decide(
  action: ReviewAction,
  selection: ReviewSelection,
  { note, ...receiver }: ReceiverChoice & { note: string },
) {
  if (action === 'assign')
    return reply(api.POST('/v1/reviews/assign', { body: { ...selection, ...receiver } }));
  if (action === 'dismiss') return reply(api.POST('/v1/reviews/dismiss', { body: { ...selection, note } }));
  return reply(api.POST(`/v1/reviews/${action}`, { body: selection }));
}

interface VerdictProps extends Pick<ButtonProps, 'type' | 'size'> {
  action: ReviewAction;
  selection: ReviewSelection;
  /** Names the selection in the dialog's title. */
  subject: string;
  /** Only for an unavailable member's customers can the policy choose the receiver. */
  mayLeaveToPolicy: boolean;
}

export function VerdictButton({ action, selection, subject, mayLeaveToPolicy, ...button }: VerdictProps) {
  const label = t(ACTION_NAMES[action]);
  return (
    <DialogButton
      {...button}
      label={label}
      title={dotted(label, subject)}
      act={(terms: Parameters<typeof decide>[2]) => decide(action, selection, terms)}
      onDone={useOutcome()}
    >
      {action === 'assign' ? (
        <ReceiverFields isOptional={mayLeaveToPolicy} />
      ) : action === 'dismiss' ? (
        <DismissalField />
      ) : (
        t(CONSEQUENCES[action])
      )}
    </DialogButton>
  );
}
