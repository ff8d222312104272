import type { Member } from '../../domain/member.js';
import { chunks, groupBy, idsOf } from '../../domain/sets.js';
import { MAX_ITEMS_PER_CALL } from '../../domain/wecomRules.js';
import {
  addLists,
  possibleGroupOwners,
  queueOurGroupsAndOpenDifferences,
} from '../../store/corp/checkpoint.js';
import { addProgress, advanceStage } from '../../store/corp/reconciliations.js';
import { membersNotDeparted } from '../../store/members.js';
import { isInDirectory, refreshDirectory } from '../corp/directory.js';
import type { Services } from '../services.js';
import { stillRunning, type RunInput } from './runs.js';

/** One member without customers may fail a call for a hundred, so those who likely have none go together. */
const likelyHasCustomers = (member: Member, firstCopy: boolean) =>
  firstCopy ? member.status === 'active' && member.leads.length === 0 : member.holding > 0;

/** Reads the directory, and writes down the lists that the run has to read. */
export async function planReconciliation(services: Services, { id }: RunInput): Promise<void> {
  const run = await stillRunning(services, id);
  if (run?.stage !== 'directory') return;
  await refreshDirectory(services, { allNames: true });

  await services.db.transaction(async (tx) => {
    if (!(await advanceStage(tx, id, 'directory', 'listing'))) return;
    const serving = (await membersNotDeparted(tx)).filter(
      (member) => isInDirectory(member) && member.canServe,
    );
    const alike = [...groupBy(serving, (member) => likelyHasCustomers(member, run.firstCopy)).values()];
    await addLists(
      tx,
      id,
      'customer',
      alike.flatMap((members) => chunks(idsOf(members), MAX_ITEMS_PER_CALL)),
    );
    await addLists(tx, id, 'group', chunks(await possibleGroupOwners(tx), MAX_ITEMS_PER_CALL));
    if (!run.firstCopy) await queueOurGroupsAndOpenDifferences(tx, id);
    await addProgress(tx, id, { members: serving.length });
  });
}
