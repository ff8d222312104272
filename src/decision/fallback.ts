/** Stage 4: what happens when nobody is left. The answer is always explicit, and at the last the pool. */
import type { Basis, Situation, Subject } from '../domain/decision.js';
import { capsReached } from './constrain.js';
import type { Contender } from './contender.js';
import type { Survivors } from './filter.js';
import { takeTurn } from './rotation.js';

export interface Choice {
  receiver: Contender | null;
  basis: Basis;
}

/**
 * The cap that stops even a fallback. What exceeds a daily cap is sent on a later day, and under a daily
 * cap of 0 that day would never come.
 */
export function firmCap({ member, given }: Contender): 'holding' | 'daily' | null {
  if (member.load.holding + given >= member.caps.holding) return 'holding';
  return member.caps.daily === 0 ? 'daily' : null;
}

export class Fallback {
  private readonly chain: Situation['policy']['fallback'];
  private readonly supervisor: Contender | undefined;

  constructor({ policy, giver }: Situation, eligible: Contender[]) {
    this.chain = policy.fallback;
    this.supervisor = eligible.find(({ member }) => member.id === giver.supervisorId);
  }

  choose(subject: Subject, { field, contenders }: Survivors): Choice {
    const cause = contenders.length === 0 ? 'no_candidate' : 'all_over_cap';
    for (const step of this.chain) {
      if (step === 'pool') break;
      const asked = step === 'round_robin' ? contenders : this.supervisorFor(subject);
      const able = asked.filter((contender) => firmCap(contender) === null);
      const receiver = takeTurn(able, asked);
      if (receiver) return { receiver, basis: { by: step, field, cause, exceeds: capsReached(receiver) } };
    }
    return { receiver: null, basis: { by: 'pool', field, cause } };
  }

  private supervisorFor({ failed }: Subject): Contender[] {
    return this.supervisor && !failed.includes(this.supervisor.member.id) ? [this.supervisor] : [];
  }
}
