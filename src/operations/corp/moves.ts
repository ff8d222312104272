/** Compares what WeCom shows of a customer with what we hold. No I/O. */
import type { Member } from '../../domain/member.js';
import { ADD_WAY } from '../../domain/wecomRules.js';
import type { CustomerReading, Follower } from './readCustomers.js';

/** One relation that ended, one that began, or one that took the place of another. */
export interface Move {
  from: Member | null;
  to: Follower | null;
}

export const wasAssigned = ({ relation }: Follower): boolean => relation.addWay === ADD_WAY.assigned;

/** They were there already when another owner's end was recorded with no heir, so they are that heir. */
const inheritedEarlier = ({ lastChange }: CustomerReading['standing'], { relation }: Follower): boolean =>
  lastChange?.toId === null && relation.createdAt !== null && relation.createdAt.getTime() <= lastChange.at;

/** WeCom leaves out of `follow_user`, without a word, whoever is not. */
const isInSight = (member: Member) => member.status === 'active' && member.canServe;

/**
 * `vouchedGone` tells of whom WeCom has said outright that they do not follow the customer. `heldBack` is set
 * when a difference belongs to an open transfer, which alone may write its two sides.
 */
export function movesOf(
  { standing, followers, absent }: CustomerReading,
  vouchedGone: (member: Member) => boolean = () => false,
): { moves: Move[]; heldBack: boolean } {
  const sides = new Set(standing.openTransfers.flatMap((transfer) => transfer.sides));
  const newcomers = followers.filter(
    ({ member }) =>
      member.status !== 'quit' && !standing.owners.some((owner) => owner.memberId === member.id),
  );
  const gains = newcomers.filter(({ member }) => !sides.has(member.id));
  const free = absent.filter(({ id }) => !sides.has(id));
  const losses = free.filter((member) => isInSight(member) || vouchedGone(member));
  // Their absence proves nothing alone, but does once an admin has assigned the customer to somebody.
  const unseen = free
    .filter((member) => !losses.includes(member))
    .sort((a, b) => Number(b.status === 'departed') - Number(a.status === 'departed'));
  const giverIsAbsent = standing.openTransfers.some(({ giverId }) => absent.some(({ id }) => id === giverId));

  const moves: Move[] = [];
  let heldBack = gains.length < newcomers.length || free.length < absent.length;
  for (const to of gains.filter(wasAssigned)) {
    const from = losses.shift() ?? (giverIsAbsent ? undefined : unseen.shift()) ?? null;
    // It may have come from the giver, and is then one change of owner with them once the transfer has ended.
    if (!from && giverIsAbsent && !inheritedEarlier(standing, to)) heldBack = true;
    else moves.push({ from, to });
  }
  for (const to of gains.filter((gain) => !wasAssigned(gain)))
    moves.push({ from: losses.shift() ?? null, to });
  return { moves: [...moves, ...losses.map((from) => ({ from, to: null }))], heldBack };
}
