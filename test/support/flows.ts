import { until } from './until.js';
import type { World } from './world.js';

export const RESIGNED_TRANSFER = 'externalcontact/resigned/transfer_customer';
export const RESIGNED_RESULT = 'externalcontact/resigned/transfer_result';

/** Has a member resign, and waits until WeCom has accepted that many transfers in all and we know it. */
export async function resignAndSend(world: World, count: number, giver = 'leaver') {
  world.sim.resign(giver);
  const batch = await world.batchOf(giver);
  await world.untilCounts(batch, { initiated: count });
  await until(
    'WeCom has them',
    () => world.sim.transfers().filter((each) => each.giver === giver).length >= count,
  );
  return batch;
}

export function tally(items: any[], key: string): Record<string, number> {
  const counts: Record<string, number> = {};
  for (const item of items) counts[item[key]] = (counts[item[key]] ?? 0) + 1;
  return counts;
}

/** Waits until a transfer's child is running and shows this state in its search attribute. */
export const untilChildShows = (
  world: Pick<World, 'temporal'>,
  { workflowId }: { workflowId: string },
  state: string,
) =>
  until(`${workflowId} shows ${state}`, async () => {
    const child = await world.temporal.workflow
      .getHandle(workflowId)
      .describe()
      .catch(() => null);
    return child?.status.name === 'RUNNING' && child.searchAttributes.HandoverState?.[0] === state && child;
  });
