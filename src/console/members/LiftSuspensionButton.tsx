import { api } from '../api/client.js';
import { ActionButton } from '../ui/ActionButton.js';
import { t } from '../words/language.js';

/** Widened, because openapi-fetch's types drop a field that can only be null. */
const LIFT: object = { suspendedUntil: null };

export const LiftSuspensionButton = ({ userid }: { userid: string }) => (
  <ActionButton
    size="small"
    act={() => api.PATCH('/v1/members/{userid}', { params: { path: { userid } }, body: LIFT })}
    done={t({ zh: '已解除暂停', en: 'The suspension is lifted' })}
  >
    {t({ zh: '解除暂停', en: 'Lift' })}
  </ActionButton>
);
