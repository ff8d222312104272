import { z } from 'zod';
import { invalidField } from '../../domain/refusal.js';
import { listOfOtherKind } from '../../messages/handoverReplies.js';
import { draftPolicy } from '../../operations/policy.js';
import { previewBatch, previewHandover } from '../../operations/preview.js';
import { idParams, moment, userid } from '../fields.js';
import { route } from '../route.js';
import { memberActedFor, requireInScope, requireManager } from '../scope.js';
import { customerList, groupList, selectionFields, selectionOf, selectsSomething } from '../selection.js';
import { visibleBatch } from '../views/batches.js';
import { presentPreview, previewSchema } from '../views/previews.js';
import { holdingKindSchema, type Reader } from '../views/transfers.js';

const draft = z
  .record(z.string(), z.unknown())
  .optional()
  .describe('A JSON merge patch over the saved policy.');

const previewRequest = z
  .strictObject({
    from: userid,
    policy: draft,
    scenario: z
      .enum(['departure', 'in_service'])
      .optional()
      .describe('By default a departure, unless a receiver or a selection is given.'),
    kind: holdingKindSchema.optional().describe('By default customers, unless groups are listed.'),
    to: userid.nullish(),
    customers: customerList,
    groups: groupList,
    ...selectionFields,
    startAt: moment.nullish(),
    overrideCaps: z.boolean().default(false),
  })
  .meta({ id: 'PreviewRequest' });

async function policyUnder({ services, caller }: Reader, patch: z.infer<typeof draft>) {
  if (!patch) return null;
  requireManager(caller, 'policy');
  return draftPolicy(services.db, patch);
}

export const previewRoutes = [
  route({
    method: 'post',
    path: '/v1/previews',
    summary: 'See who would get whom, and why, if a member left or handed over',
    role: 'member',
    safe: true,
    body: previewRequest,
    reply: previewSchema,
    async handle(request) {
      const { body, services, caller } = request;
      const {
        from,
        to = null,
        startAt = null,
        overrideCaps,
        kind = body.groups ? 'group' : 'customer',
      } = body;
      const { scenario = to !== null || selectsSomething(body) ? 'in_service' : 'departure' } = body;
      const otherList = kind === 'group' ? 'customers' : 'groups';
      if (body[otherList]) throw invalidField(otherList, 'invalid_selection', listOfOtherKind);
      if (overrideCaps) requireManager(caller, 'overrideCaps');
      await memberActedFor(request, from, 'from');
      const preview = await previewHandover(services, {
        kind,
        from,
        to,
        selection: selectsSomething(body) ? selectionOf(body, `${kind}s`) : { by: 'all' },
        overrideCaps,
        startAt,
        route: scenario === 'departure' ? 'resigned' : 'on_job',
        policy: await policyUnder(request, body.policy),
      });
      return presentPreview(request, preview);
    },
  }),
  route({
    method: 'post',
    path: '/v1/batches/{id}/preview',
    summary: 'See how the undecided transfers of a batch would go if it were approved now',
    role: 'manager',
    safe: true,
    params: idParams,
    body: z.strictObject({ policy: draft }),
    reply: previewSchema,
    async handle(request) {
      const batch = await visibleBatch(request, request.params.id);
      requireInScope(request.caller, batch.giverId);
      const policy = await policyUnder(request, request.body.policy);
      return presentPreview(request, await previewBatch(request.services, batch.id, policy));
    },
  }),
];
