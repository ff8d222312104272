import { z } from 'zod';
import { REVIEW_ACTIONS, REVIEW_KINDS, type ReviewAction } from '../../domain/review.js';
import { STATES } from '../../domain/states.js';
import type { Language } from '../../domain/text.js';
import { nothingSelected } from '../../messages/reviews.js';
import { actOnReviews } from '../../operations/reviews/act.js';
import { describeReview, isOfMember, isOfTransfer, ownersOn } from '../../operations/reviews/describe.js';
import { reviewRefusal, type Verdict } from '../../operations/reviews/verdicts.js';
import { listReviews, type Review } from '../../store/corp/reviewQueue.js';
import { customerId, idParams, instant, label, numericId, oneOrMore, saying, userid } from '../fields.js';
import { page, pageOf, paging } from '../paging.js';
import { route, type Route, type RouteRequest } from '../route.js';

const owners = z.array(z.object({ userid: z.string(), name: z.string() }));

const evidenceSchema = z
  .object({
    ours: owners.describe('A difference: the owners on our record.'),
    wecom: owners.describe('A difference: the owners in WeCom.'),
    cause: z.string().describe('An unavailable member: disabled, quit, missing, departed or reported.'),
    customers: z.int(),
    groups: z.int(),
    state: z.enum(STATES).describe('A transfer: its state with us.'),
    to: z.string().nullable(),
    toName: z.string().nullable(),
    problem: z.string().nullable().describe('A transfer: what WeCom or the deadline made of it.'),
    errcode: z.int().nullable(),
  })
  .partial();

const reviewSchema = z
  .object({
    id: z.int(),
    kind: z.enum(REVIEW_KINDS),
    customer: z.string().nullable(),
    customerName: z.string().nullable(),
    group: z.string().nullable(),
    groupName: z.string().nullable(),
    member: z.string().describe('The giver, the unavailable member, or the owner in question.'),
    memberName: z.string(),
    transfer: z.int().nullable(),
    batch: z.int().nullable(),
    sentence: z.string(),
    remedy: z.string().nullable(),
    evidence: evidenceSchema,
    suggestedAction: z.enum(REVIEW_ACTIONS).nullable(),
    actions: z.array(z.enum(REVIEW_ACTIONS)),
    openedAt: instant,
    closedAt: instant.nullable(),
    closedBy: z.string().nullable(),
    resolution: z.enum([...REVIEW_ACTIONS, 'obsolete']).nullable(),
    note: z.string().nullable(),
  })
  .meta({ id: 'Review' });

function evidenceOf(review: Review): z.output<typeof evidenceSchema> {
  if (isOfMember(review)) return review.evidence;
  if (!isOfTransfer(review)) return { ours: ownersOn(review, 'ours'), wecom: ownersOn(review, 'wecom') };
  const { state, to, toName, problem } = review.transfer;
  const errcode = problem && 'errcode' in problem ? problem.errcode : null;
  return { state, to, toName, problem: problem?.code ?? null, errcode };
}

function present(review: Review, language: Language): z.output<typeof reviewSchema> {
  const { sentence, remedy, suggested, actions } = describeReview(review);
  const transfer = isOfTransfer(review) ? review.transfer : null;
  return {
    ...review,
    transfer: transfer?.id ?? null,
    batch: transfer?.batch ?? null,
    sentence: sentence[language],
    remedy: remedy?.[language] ?? null,
    evidence: evidenceOf(review),
    suggestedAction: suggested,
    actions,
  };
}

async function presentOne({ services, caller, language, params }: RouteRequest<{ id: number }>) {
  const [review] = await listReviews(services.db, caller.scope, { ids: [params.id], limit: 1 });
  if (!review) throw reviewRefusal('no_such_review');
  return present(review, language);
}

const filters = z
  .object({
    kind: oneOrMore(z.enum(REVIEW_KINDS)),
    member: userid,
    batch: numericId,
    customer: customerId,
    search: label(100).describe('Part of the name of the customer, the group or the member.'),
  })
  .partial();

const selection = z.strictObject({
  ...filters.shape,
  ids: z.array(numericId).min(1).max(1000).optional(),
  all: z.literal(true).optional().describe('Every open item, when neither ids nor a filter is given.'),
});

const selects = (body: object) => Object.keys(selection.shape).some((field) => field in body);

const batches = z.array(z.int()).describe('The hand-overs that were started.');

const outcomeSchema = z
  .object({
    done: z.array(z.int()),
    refused: z.array(z.object({ id: z.int(), code: z.string(), detail: z.string() })),
    batches,
  })
  .meta({ id: 'ReviewOutcome' });

const assignment = z.strictObject({
  to: userid
    .nullable()
    .default(null)
    .describe("Without it, the policy decides for an unavailable member's customers."),
  overrideCaps: z.boolean().default(false),
});
const dismissal = z.strictObject({ note: label(1000) });

const ACTIONS: Record<ReviewAction, { summary: string; terms: z.ZodObject }> = {
  accept: { summary: "Accept WeCom's state", terms: z.strictObject({}) },
  retry: { summary: 'Try the transfer again', terms: z.strictObject({}) },
  assign: { summary: 'Assign to a colleague', terms: assignment },
  pool: { summary: 'Send to the pool', terms: z.strictObject({}) },
  dismiss: { summary: 'Dismiss with a note', terms: dismissal },
};

function verdictOf(action: ReviewAction, body: unknown): Verdict {
  if (action === 'assign') return { action, ...assignment.strip().parse(body) };
  return action === 'dismiss' ? { action, ...dismissal.strip().parse(body) } : { action };
}

const actionRoutes = (action: ReviewAction): Route[] => [
  route({
    method: 'post',
    path: `/v1/reviews/{id}/${action}`,
    summary: `${ACTIONS[action].summary}: one review item`,
    role: 'manager',
    params: idParams,
    body: ACTIONS[action].terms,
    reply: reviewSchema.extend({ batches }),
    async handle(request) {
      const { services, caller, params, body } = request;
      const { refused, batchIds } = await actOnReviews(
        services,
        caller,
        [params.id],
        verdictOf(action, body),
      );
      if (refused[0]) throw refused[0].refusal;
      return { ...(await presentOne(request)), batches: batchIds };
    },
  }),
  route({
    method: 'post',
    path: `/v1/reviews/${action}`,
    summary: `${ACTIONS[action].summary}: the review items named, or all that a filter finds`,
    role: 'manager',
    body: ACTIONS[action].terms.extend(selection.shape).refine(selects, saying(nothingSelected)),
    reply: outcomeSchema,
    async handle({ services, caller, body, language }) {
      const [{ ids }, filter] = [selection.strip().parse(body), filters.parse(body)];
      const selected = ids && !selects(filter) ? ids : { ...filter, ids };
      const { done, refused, batchIds } = await actOnReviews(
        services,
        caller,
        selected,
        verdictOf(action, body),
      );
      return {
        done,
        refused: refused.map(({ id, refusal }) => ({
          id,
          code: refusal.code,
          detail: refusal.text[language],
        })),
        batches: batchIds,
      };
    },
  }),
];

export const reviewRoutes = [
  route({
    method: 'get',
    path: '/v1/reviews',
    summary: 'List what needs a person',
    role: 'manager',
    query: filters.extend({ status: z.enum(['open', 'closed']).default('open'), ...paging(numericId) }),
    reply: page(reviewSchema),
    async handle({ services, caller, query, language }) {
      const reviews = await listReviews(services.db, caller.scope, { ...query, limit: query.limit + 1 });
      return pageOf(
        reviews.map((review) => present(review, language)),
        query.limit,
        ({ id }) => id,
      );
    },
  }),
  route({
    method: 'get',
    path: '/v1/reviews/{id}',
    summary: 'Read a review item',
    role: 'manager',
    params: idParams,
    reply: reviewSchema,
    handle: presentOne,
  }),
  ...REVIEW_ACTIONS.flatMap(actionRoutes),
];
