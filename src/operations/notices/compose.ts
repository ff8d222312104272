/** Who reads a notice and what it says, judged by how its batch stands now. */
import { nextOpening } from '../../domain/calendar.js';
import { after, latest } from '../../domain/clock.js';
import type { Department, Member } from '../../domain/member.js';
import type { Notice } from '../../domain/notice.js';
import type { Policy } from '../../domain/policy.js';
import { supervisorOf } from '../../domain/supervisor.js';
import { holdingKindOf, type Batch } from '../../domain/transfer.js';
import { TAKEOVER_DELAY_MS } from '../../domain/wecomRules.js';
import * as words from '../../messages/notices.js';
import type { Tally } from '../../store/owedNotices.js';
import { hasAccess, roleOf } from '../access/roles.js';

export interface Facts {
  batch: Batch;
  tally: Tally;
  giver: Member;
  /** The reader of a digest. */
  memberId: number | null;
  members: Member[];
  departments: Department[];
  policy: Policy;
  paused: boolean;
  now: Date;
}

export interface Card extends words.Wording {
  to: Member[];
  /** A page of the console. */
  path: string;
}

const only = ({ members }: Facts, id: number | null) => members.filter((member) => member.id === id);

/** A supervisor who is no manager here can act on nothing, so the admins hear as well. */
function managers({ giver, members, departments }: Facts): Member[] {
  const present = members.filter(hasAccess);
  const supervisor = supervisorOf(giver, present, departments);
  if (supervisor && roleOf(supervisor) !== 'member') return [supervisor];
  return present.filter((member) => member === supervisor || roleOf(member) === 'admin');
}

const handing = (facts: Facts, count: number): words.Handing => ({
  kind: holdingKindOf(facts.batch),
  count,
  giver: facts.giver.name,
  receiver: only(facts, facts.batch.receiverId)[0]?.name ?? null,
  hasLeft: facts.batch.route === 'resigned',
  note: facts.batch.note,
  timeZone: facts.policy.timeZone,
});

const toManagers = (facts: Facts, wording: words.Wording, path = `/batches/${facts.batch.id}`): Card => ({
  ...wording,
  to: managers(facts),
  path,
});

const undoUntil = ({ batch: { sendAt }, now }: Facts) => (sendAt && sendAt > now ? sendAt : null);

function approval(facts: Facts): Card[] {
  const { batch, tally } = facts;
  if (batch.gate !== 'approval' || tally.unsent === 0) return [];
  return [
    toManagers(facts, words.approvalCard(handing(facts, tally.unsent), batch.gateCause, batch.answerBy)),
  ];
}

function departure(facts: Facts): Card[] {
  const { batch, tally, policy, now } = facts;
  if (batch.gate === 'approval') return approval(facts);
  if (tally.total === 0) return [];
  const sendAt = nextOpening(latest(now, batch.sendAt), policy.pacing.window, policy.timeZone);
  const takeoverAt = facts.paused ? null : after(sendAt, batch.kind === 'groups' ? 0 : TAKEOVER_DELAY_MS);
  const times = { undoUntil: undoUntil(facts), takeoverAt };
  return [toManagers(facts, words.departureCard(handing(facts, tally.total), times))];
}

function consent(facts: Facts): Card[] {
  const { batch, tally } = facts;
  if (batch.gate !== 'consent' || tally.unsent === 0) return [];
  const wording = words.consentCard(handing(facts, tally.unsent), batch.answerBy);
  return [{ ...wording, to: only(facts, batch.receiverId), path: '/me/incoming' }];
}

function undoWindow(facts: Facts): Card[] {
  const { batch, tally } = facts;
  const until = undoUntil(facts);
  if (!until || tally.unsent === 0) return [];
  const wording = words.undoWindowCard(handing(facts, tally.unsent), until);
  const forManagers = toManagers(facts, wording);
  const party = (id: number | null) => only(facts, id).filter((member) => !forManagers.to.includes(member));
  return [
    forManagers,
    { ...wording, to: party(batch.giverId), path: '/me/requests' },
    { ...wording, to: party(batch.receiverId), path: '/me/incoming' },
  ];
}

function digest(facts: Facts): Card[] {
  const { given, arrived } = facts.tally;
  if (given === 0) return [];
  const wording = words.digestCard(handing(facts, given), arrived === given);
  return [{ ...wording, to: only(facts, facts.memberId), path: '/me/incoming' }];
}

function attention(facts: Facts): Card[] {
  const count = facts.tally.needingPerson;
  return count === 0 ? [] : [toManagers(facts, words.attentionCard(handing(facts, count)), '/reviews')];
}

/** Each gives no card if the notice is no longer true. */
export const COMPOSERS: Record<Notice['kind'], (facts: Facts) => Card[]> = {
  departure,
  approval,
  consent,
  undo_window: undoWindow,
  digest,
  attention,
};
