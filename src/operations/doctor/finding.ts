import type { Text } from '../../domain/text.js';
import { notChecked, type Check } from '../../messages/doctor.js';
import type { Trouble } from '../../messages/status.js';

/** Only `failed` counts against the installation. */
export interface Finding {
  check: Check;
  outcome: 'ok' | 'warning' | 'failed' | 'skipped';
  reason: Text;
  remedy?: Text;
}

export const ok = (check: Check, reason: Text): Finding => ({ check, outcome: 'ok', reason });

export const skipped = (check: Check, reason: Text): Finding => ({ check, outcome: 'skipped', reason });

export const failed = (check: Check, trouble: Trouble): Finding => ({ check, outcome: 'failed', ...trouble });

/** A failure, and the checks that mean nothing until it is mended. */
export const failedBefore = (later: Check[], check: Check, trouble: Trouble): Finding[] => [
  failed(check, trouble),
  ...later.map((each) => skipped(each, notChecked(check))),
];
