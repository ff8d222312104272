// The textbook Temporal design: a child per customer, which does everything in ordinary activities.
import { condition, defineSignal, executeChild, proxyActivities, setHandler } from '@temporalio/workflow';
import type { createActivities } from './activities.js';

const { listCustomers, decideAndReserve, callWeCom, markSent, finish } = proxyActivities<
  ReturnType<typeof createActivities>
>({ startToCloseTimeout: '5 minutes' });

export async function departure(giver: string): Promise<void> {
  const customers = await listCustomers(giver);
  await Promise.all(
    customers.map((customer) =>
      executeChild(customerTransfer, { workflowId: `transfer/${customer}`, args: [{ giver, customer }] }),
    ),
  );
}

export async function customerTransfer({
  giver,
  customer,
}: {
  giver: string;
  customer: string;
}): Promise<void> {
  let isCompleted = false;
  setHandler(defineSignal('completed'), () => void (isCompleted = true));
  const receiver = await decideAndReserve(giver, customer);
  await callWeCom(giver, receiver, customer);
  await markSent(customer);
  await finish(customer, await condition(() => isCompleted, '48 hours'));
}
