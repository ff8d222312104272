import { z } from 'zod';
import { invalidField } from '../../domain/refusal.js';
import type { HoldingKind } from '../../domain/transfer.js';
import { MAX_NOTICE_LENGTH } from '../../domain/wecomRules.js';
import { consentNeedsReceiver, noticeTooLong } from '../../messages/handoverReplies.js';
import { requestHandover } from '../../operations/inService.js';
import { moment, saying, text, userid } from '../fields.js';
import { route, type RouteRequest } from '../route.js';
import { memberActedFor, requireManager } from '../scope.js';
import { customerList, groupList, selectionFields, selectionOf } from '../selection.js';
import { batchDetail, batchDetailSchema } from '../views/batches.js';

const MAX_NOTE_LENGTH = 2000;

const handoverFields = {
  from: userid,
  to: userid.nullish().describe('Without it, the policy decides.'),
  ...selectionFields,
  message: z
    .string()
    .refine(
      (message) => Array.from(message).length <= MAX_NOTICE_LENGTH,
      saying(noticeTooLong(MAX_NOTICE_LENGTH)),
    )
    .meta({ maxLength: MAX_NOTICE_LENGTH, description: "WeCom's notice to the customer. Groups get none." })
    .nullish(),
  note: text(MAX_NOTE_LENGTH).nullish().describe('For the receiver.'),
  startAt: moment.nullish(),
  consent: z.boolean().default(false).describe('Wait for the receiver to agree.'),
  overrideCaps: z.boolean().default(false).describe('For managers and admins.'),
};
const ofCustomers = z
  .strictObject({ ...handoverFields, customers: customerList })
  .meta({ id: 'InServiceTransfer' });
const ofGroups = z.strictObject({ ...handoverFields, groups: groupList }).meta({ id: 'GroupTransfer' });

const unlessBlank = (words: string | null | undefined) => (words?.trim() ? words : null);

async function handOver(
  request: RouteRequest<undefined, undefined, z.infer<typeof ofCustomers | typeof ofGroups>>,
  kind: HoldingKind,
) {
  const { body, services, caller, idempotencyKey } = request;
  const { from, to = null, startAt = null, consent, overrideCaps } = body;
  const selection = selectionOf(body, `${kind}s`);
  if (consent && to === null) throw invalidField('consent', 'invalid_request', consentNeedsReceiver);
  if (overrideCaps) requireManager(caller, 'overrideCaps');
  await memberActedFor(request, from, 'from');
  const words = { message: unlessBlank(body.message), note: unlessBlank(body.note) };
  const handover = { kind, from, to, selection, ...words, startAt, consent, overrideCaps };
  return batchDetail(request, await requestHandover(services, caller, handover, idempotencyKey));
}

const creating = {
  method: 'post',
  role: 'member',
  idempotent: true,
  status: 201,
  reply: batchDetailSchema,
} as const;

export const handoverRoutes = [
  route({
    ...creating,
    path: '/v1/in-service-transfers',
    summary: "Hand over an active member's customers",
    body: ofCustomers,
    handle: (request) => handOver(request, 'customer'),
  }),
  route({
    ...creating,
    path: '/v1/group-transfers',
    summary: "Hand over an active member's group chats",
    body: ofGroups,
    handle: (request) => handOver(request, 'group'),
  }),
];
