/** The campaign's checks, on top of the invariants that every end-to-end test shares. */
import { createHash } from 'node:crypto';
import { secondReceivers, unfoundedCompletions, type Violation } from '../src/cli/demo/invariants.js';
import { PARENT_WORKFLOWS, workflowIds, WORKFLOWS } from '../src/domain/workflows.js';
import { toXml } from '../src/simulator/envelope.js';
import {
  allTransfers,
  brokenInStore,
  subjectsAnnouncedAs,
  subjectsUnderReview,
} from '../src/store/invariants.js';
import { RECEIVER_MISHAPS } from './ambushes.js';
import type { Campaign } from './campaign.js';
import { explainsManual, isAtRest } from './causes.js';
import { eventsNeverLookedAt, giversWithOpenWork, isOpen, requestedBatches } from './records.js';
import { storedEventIds, storedTransfers } from './records.js';

const violations = (found: Record<string, Iterable<string>>): Violation[] =>
  Object.entries(found)
    .map(([rule, subjects]) => ({ rule, subjects: [...new Set(subjects)] }))
    .filter(({ subjects }) => subjects.length > 0);

const newcomersOf = ({ deeds }: Campaign) =>
  deeds.flatMap(({ kind, about: [customer, member] }) =>
    kind === 'new customer' ? { customer, member } : [],
  );

const callbacksAbout = ({ sim }: Campaign, subject: string) =>
  sim.callbacks().filter(({ fields }) => (fields.ExternalUserID ?? fields.ChatId) === subject);

/** What no waiting can mend. It may be asked at any moment. */
export async function harmDone(campaign: Campaign, capBreaches: Set<string>): Promise<Violation[]> {
  const { sim, cluster, renamed } = campaign;
  const acknowledged = sim.callbacks().filter(({ state }) => state === 'acknowledged');
  const stored = new Set(await storedEventIds(campaign));
  const [all, broken, announced, histories] = await Promise.all([
    allTransfers(cluster.db),
    cluster.db.snapshot(brokenInStore),
    subjectsAnnouncedAs(cluster.db, 'customer.added'),
    storedTransfers(campaign),
  ]);
  // Nothing is awaited from here on, or WeCom's side could move on between two looks at it.
  const newcomers = new Set(newcomersOf(campaign).map(({ customer }) => customer));
  // Those of a renamed member are checked at the end, once the two sides use the same userid again.
  const transfers = all.filter(({ giver, receiver }) => !renamed.has(giver) && !renamed.has(receiver!));
  const idOf = (fields) => createHash('sha256').update(toXml(fields)).digest('hex');
  return [
    ...broken,
    ...[secondReceivers(sim), unfoundedCompletions(sim, transfers)].filter(
      ({ subjects }) => subjects.length > 0,
    ),
    ...violations({
      'an acknowledged callback was not stored': acknowledged
        .filter(({ target, fields }) => !stored.has(`${target} ${idOf(fields)}`))
        .map(({ fields }) =>
          String(fields.ExternalUserID ?? fields.ChatId ?? fields.UserID ?? fields.FromUserName),
        ),
      'a customer was announced as new who is not': announced.filter((customer) => !newcomers.has(customer)),
      "a cap was exceeded on WeCom's side": capBreaches,
      'a transfer went to a person without a lasting cause': histories
        .filter((each) => each.manualFor.some((problem) => !explainsManual(campaign, each, problem)))
        .map(({ subject }) => subject),
      'a process ended by itself': cluster.crashes,
      'a request was answered with 500': campaign.serverErrors,
    }),
  ];
}

export async function workLeft(campaign: Campaign): Promise<Violation[]> {
  const { sim, cluster, acceptedBatches } = campaign;
  const batches = await requestedBatches(campaign);
  const transfers = await storedTransfers(campaign);
  const known = new Set(transfers.map(({ subject, giver }) => `${subject} ${giver}`));
  const moved = new Set(transfers.map(({ subject }) => subject));
  const announced = new Set(await subjectsAnnouncedAs(cluster.db, 'customer.added'));
  const present = new Set(sim.members().map(({ userid }) => userid));
  return violations({
    'a transfer does not settle': transfers
      .filter((each) => isOpen(each) && !isAtRest(campaign, each))
      .map(({ subject }) => subject),
    "a leaver's customer was never taken up": sim
      .allRelations()
      .filter(({ resigned, customer, userid }) => resigned && !known.has(`${customer} ${userid}`))
      .map(({ customer }) => customer),
    "a leaver's group was never taken up": sim
      .allGroups()
      .filter(({ id, owner }) => !present.has(owner) && !known.has(`${id} ${owner}`))
      .map(({ id }) => id),
    'an accepted request was lost, or carried out twice': [
      ...batches.filter((id) => !acceptedBatches.has(id)),
      ...[...acceptedBatches].filter((id) => !batches.includes(id)),
    ].map((id) => `batch ${id}`),
    'a stored event was never looked at': await eventsNeverLookedAt(campaign),
    // Nobody can tell without the event, or once WeCom hides the member. One who was handed on first is not new.
    'a new customer was not announced': newcomersOf(campaign)
      .filter(({ customer }) => callbacksAbout(campaign, customer)[0].state === 'acknowledged')
      .filter(({ member }) => !campaign.planted(['receiver left'], member))
      .filter(({ customer }) => !moved.has(customer) && !campaign.planted(['moved in the console'], customer))
      .flatMap(({ customer }) => (announced.has(customer) ? [] : customer)),
  });
}

/**
 * Only a reconciliation can find a change whose events were lost, or that WeCom has no event for. Of all else
 * the product had word, so the scan must find nothing.
 */
export async function needlessDifferences(campaign: Campaign): Promise<Violation[]> {
  const wentUnheard = (subject: string) => {
    const events = callbacksAbout(campaign, subject);
    const isBehindOurBack = campaign.planted(['moved in the console', 'new customer'], subject);
    const hasUnreadableParty = campaign.planted(
      RECEIVER_MISHAPS,
      ...events.map(({ fields }) => String(fields.UserID)),
    );
    const isSilent = campaign.sim
      .transfers()
      .some(({ customer, via, route }) => customer === subject && via === 'console' && route === 'resigned');
    const hadNoEvent = isSilent && !events.some(({ fields }) => fields.ChangeType === 'add_external_contact');
    return (
      isBehindOurBack &&
      (hadNoEvent || hasUnreadableParty || events.some(({ state }) => state !== 'acknowledged'))
    );
  };
  return violations({
    'reconciliation found a difference of which the product had word': (
      await subjectsUnderReview(campaign.cluster.db)
    ).filter((subject) => !wentUnheard(subject)),
  });
}

const BOUND_TO_WORK: string[] = [
  ...Object.values(PARENT_WORKFLOWS),
  WORKFLOWS.transfer,
  WORKFLOWS.confirmation,
];

export async function workflowsAmiss(campaign: Campaign): Promise<Violation[]> {
  const open = (await storedTransfers(campaign)).filter(isOpen);
  const givers = await giversWithOpenWork(campaign);
  const childOf = ({ batchWorkflowId, subject }) => workflowIds.transfer(batchWorkflowId, subject);
  const confirmationOf = ({ giver }) => workflowIds.confirmation(giver);
  const needed = [
    ...open.map(({ batchWorkflowId }) => batchWorkflowId),
    ...open.filter(({ kind, state }) => kind === 'customer' && state !== 'pending').map(childOf),
    ...givers.filter(({ isLive }) => isLive).map(confirmationOf),
  ];
  const allowed = new Set([...needed, ...open.map(childOf), ...givers.map(confirmationOf)]);

  const running = new Set<string>();
  const query = "ExecutionStatus = 'Running'";
  for await (const { type, workflowId } of campaign.cluster.temporal.workflow.list({ query })) {
    if (!BOUND_TO_WORK.includes(type)) continue;
    // A confirmation keeps the id that it had before a change of userid.
    const parts = workflowId.split('/').map((part) => campaign.nameNow(part));
    running.add(type === WORKFLOWS.confirmation ? parts.join('/') : workflowId);
  }
  return violations({
    'no workflow runs for open work': needed.filter((id) => !running.has(id)),
    'a workflow runs for closed work': [...running].filter((id) => !allowed.has(id)),
  });
}
