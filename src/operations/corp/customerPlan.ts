/** What to write and publish about one customer, given a fresh read and the events that led to it. No I/O. */
import { msBetween, SECOND } from '../../domain/clock.js';
import type { Cue, StoredEvent } from '../../domain/cue.js';
import type { FeedEntry } from '../../domain/feed.js';
import type { Member } from '../../domain/member.js';
import { useridKey } from '../../domain/wecomRules.js';
import type { Profile, TaggedRelation } from '../../store/corp/profiles.js';
import type { Owner } from '../../store/corp/standings.js';
import { beforeAdding, isNew } from './arrival.js';
import { movesOf, wasAssigned, type Move } from './moves.js';
import { profileOf } from './profile.js';
import type { CustomerReading, Follower } from './readCustomers.js';
import { READ_LAG_MS, SETTLE_MS } from './reads.js';

export type CustomerCue = Extract<Cue, { type: `relation.${string}` | `customer.${string}` }>;
export type CustomerEvent = StoredEvent<CustomerCue>;

export interface Occasion {
  cause: 'wecom' | 'review';
  now: Date;
  installedAt: Date;
}

export interface CustomerPlan {
  id: string;
  moves: { fromId: number | null; toId: number | null }[];
  /** As they are afterwards. */
  owners: Owner[];
  lost: boolean;
  feed: FeedEntry[];
  profile: Profile | null;
  relationTags: TaggedRelation[];
  /** The open transfers that kept a difference, or the news of a loss, from being applied. */
  cue: number[];
}

export const memberOf = (cue: CustomerCue): string =>
  useridKey((cue.type === 'customer.check' ? cue.notFollowedBy : cue.member) ?? '');

/** One customer's events, asked member by member. */
function hearsay(events: CustomerEvent[]) {
  const inOrder = events.toSorted((a, b) => msBetween(b.occurredAt, a.occurredAt) || a.id - b.id);
  const about = (member: Member) => inOrder.filter(({ cue }) => memberOf(cue) === useridKey(member.userid));
  const cues = (member: Member) => about(member).map(({ cue }) => cue);
  const byTransfer = (member: Member) => cues(member).some((cue) => 'byTransfer' in cue && cue.byTransfer);
  return {
    about,
    byTransfer,
    /** A check comes of a read that saw the heir, so only an event can be ahead of them. */
    awaitsHeir: (member: Member) =>
      cues(member).some((cue) => cue.type === 'relation.removed' && cue.byTransfer),
    additions: (member: Member) => cues(member).filter((cue) => cue.type === 'relation.added'),
    edited: (member: Member) => cues(member).some(({ type }) => type === 'relation.edited'),
    gone: (member: Member) =>
      byTransfer(member) || cues(member).some(({ type }) => type === 'customer.check'),
    ended: (member: Member) =>
      cues(member).some(({ type }) => type === 'relation.removed' || type === 'customer.check'),
  };
}

interface Case extends Occasion {
  reading: CustomerReading;
  said: ReturnType<typeof hearsay>;
}

/** Without an event to say that they have just come, a relation from before our time is only new to us. */
function arrivesNew({ reading, said, installedAt }: Case, { member, relation }: Follower): boolean {
  // WeCom's times are whole seconds.
  const isRecent = relation.createdAt !== null && msBetween(relation.createdAt, installedAt) < SECOND;
  return (
    (said.additions(member).length > 0 || isRecent) && isNew(reading.standing, reading.relations, relation)
  );
}

/** A read that undoes a transfer just confirmed, with no event to bear it out, is more likely late than true. */
function undoesLastTransfer({ reading, said, now }: Case, { from, to }: Move): boolean {
  const last = reading.standing.lastChange;
  if (last?.cause !== 'transfer' || now.getTime() - last.at >= READ_LAG_MS) return false;
  const borneOut =
    (from !== null && said.ended(from)) || (to !== null && said.additions(to.member).length > 0);
  return !borneOut && (from?.id === last.toId || to?.member.id === last.fromId);
}

/** How long it is worth waiting for the rest of a move's story before it is told. */
function patienceMs(of: Case, move: Move): number {
  const { reading, said } = of;
  const { from, to } = move;
  if (undoesLastTransfer(of, move)) return READ_LAG_MS;
  if (from) return !to && said.awaitsHeir(from) && reading.followers.length === 0 ? READ_LAG_MS : 0;
  if (!to) return 0;
  const welcomeCodeIsDue = arrivesNew(of, to) && said.additions(to.member).length === 0;
  const giverMayLinger = wasAssigned(to) && reading.standing.owners.length > 0;
  return welcomeCodeIsDue || giverMayLinger ? SETTLE_MS : 0;
}

/** WeCom keeps a relation whose customer deleted the member, so here the events' own times must decide. */
function afterLeavingAndReturning({ reading, said }: Case, owner: Owner): Owner {
  const follower = reading.followers.find(({ member }) => member.id === owner.memberId);
  const member = follower?.member ?? reading.absent.find(({ id }) => id === owner.memberId);
  const madeAt = follower?.relation.createdAt?.getTime() ?? 0;
  return (member ? said.about(member) : []).reduce((state, { cue, occurredAt }) => {
    const at = occurredAt.getTime();
    if (cue.type === 'customer.left' && at >= madeAt) return { ...state, leftAt: at, arrivedNew: false };
    const returned = cue.type === 'relation.added' && follower && at >= (state.leftAt ?? 0);
    return returned ? { ...state, leftAt: null } : state;
  }, owner);
}

function ownersAfter(of: Case, moves: Move[]): Owner[] {
  const kept = of.reading.standing.owners.filter(
    ({ memberId }) => !moves.some(({ from }) => from?.id === memberId),
  );
  const gained = moves.flatMap(({ to }) =>
    to ? [{ memberId: to.member.id, leftAt: null, arrivedNew: arrivesNew(of, to), tagIds: [] }] : [],
  );
  return [...kept, ...gained].map((owner) => afterLeavingAndReturning(of, owner));
}

const isKept = (owners: Owner[]) => owners.some(({ leftAt }) => leftAt === null);

function newsOf(of: Case, { from, to }: Move, owners: Owner[]): FeedEntry[] {
  const { reading, said, cause } = of;
  const customer = reading.standing.id;
  if (to && arrivesNew(of, to)) {
    const additions = said.additions(to.member);
    const welcomeCode = additions.findLast((cue) => cue.welcomeCode)?.welcomeCode;
    const state = additions.find((cue) => cue.state)?.state ?? to.relation.state ?? undefined;
    return [{ type: 'customer.added', customer, toId: to.member.id, detail: { welcomeCode, state } }];
  }
  const transferred = from !== null && said.byTransfer(from);
  if (!to && !transferred && !isKept(owners)) return [];
  // A receiver who followed the customer already gains no relation.
  const heir = to ?? (transferred ? (reading.followers.find(wasAssigned) ?? reading.followers[0]) : null);
  return [
    { type: 'customer.owner_changed', customer, fromId: from?.id, toId: heir?.member.id, detail: { cause } },
  ];
}

/** Tells once that nobody has the customer any more, and once that they are back. */
function lossOrReturn({ reading, said, cause }: Case, moves: Move[], owners: Owner[]) {
  const { id: customer, lost, owners: before, openTransfers } = reading.standing;
  const wasLost = lost && !isKept(before);
  const keeper = owners.find(({ leftAt }) => leftAt === null);
  if (keeper) {
    const back: FeedEntry = {
      type: 'customer.owner_changed',
      customer,
      toId: keeper.memberId,
      detail: { cause },
    };
    return { lost: false, feed: wasLost && moves.length === 0 ? [back] : [], deferred: false };
  }
  const ended = moves.flatMap(({ from }) => from ?? []);
  const fromId = ended[0]?.id ?? owners.toSorted((a, b) => (b.leftAt ?? 0) - (a.leftAt ?? 0))[0]?.memberId;
  const isNews = !wasLost && fromId !== undefined && !ended.some(said.byTransfer);
  if (!isNews || openTransfers.length > 0) return { lost: wasLost, feed: [], deferred: isNews };
  const gone: FeedEntry = { type: 'customer.lost', customer, fromId, detail: { cause } };
  return { lost: true, feed: [gone], deferred: false };
}

/** An edit removes a tag only if that relation had it, and no follower has it now. */
function profileAfter({ reading, said }: Case): Profile | null {
  if (!reading.customer) return null;
  const editors = reading.followers.filter(({ member }) => said.edited(member));
  const profile = profileOf(reading.customer, reading.relations, editors[0]?.relation);
  const removedTagIds = reading.standing.owners
    .filter(({ memberId }) => editors.some(({ member }) => member.id === memberId))
    .flatMap(({ tagIds }) => tagIds.filter((tag) => !profile.tagIds.includes(tag)));
  return { ...profile, removedTagIds };
}

/** Null while it is too early to say: another event or a later read may still change the story. */
export function planCustomer(
  stored: CustomerReading,
  events: CustomerEvent[],
  occasion: Occasion,
): CustomerPlan | null {
  const said = hearsay(events);
  const adder = stored.followers.find(({ member }) => said.additions(member).length > 0);
  const reading = { ...stored, standing: beforeAdding(stored.standing, adder?.member.id) };
  const of: Case = { ...occasion, reading, said };
  const { id, openTransfers } = reading.standing;

  const { moves, heldBack } = movesOf(reading, said.gone);
  const waitedMs = Math.max(...events.map(({ receivedAt }) => msBetween(receivedAt, occasion.now)), 0);
  if (events.length > 0 && moves.some((move) => waitedMs < patienceMs(of, move))) return null;

  const owners = ownersAfter(of, moves);
  const { lost, feed, deferred } = lossOrReturn(of, moves, owners);
  return {
    id,
    moves: moves.map((move) => ({
      fromId: move.from?.id ?? null,
      toId: move.to?.member.id ?? null,
    })),
    owners,
    lost,
    feed: [...moves.flatMap((move) => newsOf(of, move, owners)), ...feed],
    profile: profileAfter(of),
    relationTags: reading.followers.map(({ member, relation }) => ({
      customer: id,
      memberId: member.id,
      tagIds: relation.tagIds,
      edited: said.edited(member),
    })),
    cue: heldBack || deferred ? openTransfers.map((transfer) => transfer.id) : [],
  };
}
