/** From the hand-over form to the API. Customers and groups are two requests, and become two batches. */
import type { HoldingKind } from '../../domain/transfer.js';
import { api, reply } from '../api/client.js';
import type { Schemas } from '../api/types.js';
import { momentOf } from '../words/time.js';

type Terms = Pick<
  Schemas['InServiceTransferInput'],
  'from' | 'to' | 'message' | 'note' | 'consent' | 'overrideCaps'
>;

export interface Draft extends Terms {
  customersBy: 'all' | 'tags' | 'picked' | 'none';
  customers?: string[];
  tags?: string[];
  groupsBy: 'all' | 'picked' | 'none';
  groups?: string[];
  /** In the policy's time zone, which it does not name. */
  startAt?: string;
}

export const kindsOf = ({ customersBy, groupsBy }: Draft): HoldingKind[] => [
  ...(customersBy === 'none' ? [] : ['customer' as const]),
  ...(groupsBy === 'none' ? [] : ['group' as const]),
];

function selectionOf({ customersBy, customers, tags, groupsBy, groups }: Draft, kind: HoldingKind) {
  if (kind === 'group') return groupsBy === 'picked' ? { groups } : { all: true };
  if (customersBy === 'tags') return { filter: { tags } };
  return customersBy === 'picked' ? { customers } : { all: true };
}

function questionOf(draft: Draft, kind: HoldingKind) {
  const { from, to, overrideCaps, startAt } = draft;
  return { from, to, overrideCaps, startAt: startAt ? momentOf(startAt) : null, ...selectionOf(draft, kind) };
}

export const previewOf = (draft: Draft, kind: HoldingKind) =>
  reply(api.POST('/v1/previews', { body: { ...questionOf(draft, kind), kind, scenario: 'in_service' } }));

/** `crypto.randomUUID` is absent from a page that came over plain HTTP. */
export const newKey = (): string => crypto.getRandomValues(new Uint32Array(4)).join('-');

/** With the same key, a second try after a lost reply or a half success repeats nothing. */
export function start(draft: Draft, kind: HoldingKind, key: string) {
  const { note, message, consent } = draft;
  const params = { header: { 'Idempotency-Key': `${kind}-${key}` } };
  const body = { ...questionOf(draft, kind), note, consent };
  return reply(
    kind === 'group'
      ? api.POST('/v1/group-transfers', { params, body })
      : api.POST('/v1/in-service-transfers', { params, body: { ...body, message } }),
  );
}
