import { z } from 'zod';
import { inScope } from '../../domain/actor.js';
import type { Basis } from '../../domain/decision.js';
import type { Preview } from '../../domain/handover.js';
import { FALLBACKS } from '../../domain/policy.js';
import { byId } from '../../domain/sets.js';
import { reasonText } from '../../messages/decision.js';
import { getMember, getMembers } from '../../store/members.js';
import { instant } from '../fields.js';
import { holdingPresenter, presentSkipped, skippedSchema } from './holdings.js';
import {
  departmentNamer,
  fromFields,
  holdingFields,
  holdingKindSchema,
  toFields,
  type Reader,
} from './transfers.js';

const load = z
  .int()
  .nullable()
  .describe("Holdings and reservations. Null for a member outside the caller's scope.");

export const previewSchema = z
  .object({
    kind: holdingKindSchema,
    ...fromFields,
    total: z.int(),
    assigned: z.int().describe('How many get a receiver.'),
    fallbacks: z.object({ roundRobin: z.int(), supervisor: z.int(), pool: z.int() }),
    receivers: z.array(
      z.object({ member: z.string(), name: z.string(), count: z.int(), before: load, after: load }),
    ),
    items: z.array(
      z
        .object({
          ...holdingFields,
          ...toFields,
          by: z.enum(['ranking', ...FALLBACKS, 'offer', 'named', 'claimed', 'blocked', 'sent_to_pool']),
          reason: z.string(),
        })
        .meta({ id: 'PreviewItem' }),
    ),
    skipped: z.array(skippedSchema),
    firstShardAt: instant.nullable(),
    lastShardAt: instant.nullable(),
  })
  .meta({ id: 'Preview' });

export async function presentPreview(
  { services: { db }, caller, language }: Reader,
  preview: Preview,
): Promise<z.infer<typeof previewSchema>> {
  const { kind, assignments } = preview;
  const [giver, members, holding, departmentName, skipped] = await Promise.all([
    getMember(db, preview.giverId),
    getMembers(
      db,
      preview.receivers.map(({ memberId }) => memberId),
    ),
    holdingPresenter(
      db,
      kind,
      assignments.map(({ subject }) => subject.id),
    ),
    departmentNamer(db),
    presentSkipped(db, kind, preview.skipped, language),
  ]);
  const memberWith = byId(members);
  const countOf = (by: Basis['by']) => assignments.filter(({ basis }) => basis.by === by).length;

  const items = assignments.map(({ subject, receiverId, basis }) => {
    const receiver = receiverId === null ? undefined : memberWith.get(receiverId);
    const toName = receiver?.name ?? null;
    const reason = reasonText(basis, { kind, departmentName, receiver: toName })[language];
    return { ...holding(subject.id), to: receiver?.userid ?? null, toName, by: basis.by, reason };
  });
  const receivers = preview.receivers.flatMap(({ memberId, gets, before, after }) => {
    const member = memberWith.get(memberId);
    const loads = inScope(caller, memberId) ? { before, after } : { before: null, after: null };
    return member ? [{ member: member.userid, name: member.name, count: gets, ...loads }] : [];
  });
  return {
    ...preview,
    from: giver.userid,
    fromName: giver.name,
    total: items.length,
    assigned: items.filter(({ to }) => to !== null).length,
    fallbacks: {
      roundRobin: countOf('round_robin'),
      supervisor: countOf('supervisor'),
      pool: countOf('pool'),
    },
    receivers,
    items,
    skipped,
  };
}
