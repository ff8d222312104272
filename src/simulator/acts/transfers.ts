import { z } from 'zod';
import { SimulatorError } from '../errors.js';
import { sameUserid } from '../world/directory.js';
import type { Transfer } from '../world/transfers.js';
import type { World } from '../world/world.js';
import { command, options, quiet, text, userid } from './command.js';

const takeoverFilter = options({
  giver: userid,
  receiver: userid,
  customers: z.array(text),
  limit: z.int().min(0),
  /** Also those that hang. */
  force: z.boolean(),
});

const consoleRequest = z.union([
  z.strictObject({ customer: text, from: userid, to: userid, pending: z.boolean().optional() }),
  z.strictObject({ group: text, to: userid }),
]);

export function transferActs({ directory, customers, groups, transfers, callbacks }: World) {
  const isWaiting = (transfer: Transfer) => transfer.outcome === 'waiting';

  function moveCustomer(request: { customer: string; from: string; to: string; pending?: boolean }): void {
    const relation = customers.requireRelation(request.customer, request.from);
    const receiver = directory.require(request.to);
    if (receiver === relation.member) throw new SimulatorError('Giver and receiver are the same');
    const route = relation.member.resignedAt === null ? 'on_job' : 'resigned';
    const errcode = transfers.start({ route, via: 'console', relation, receiver, message: null });
    if (errcode !== 0) throw new SimulatorError(`WeCom refuses this transfer with ${errcode}`);
    if (!request.pending) transfers.all.slice(-1).forEach((started) => transfers.settle(started));
  }

  function moveGroup(request: { group: string; to: string }): void {
    const [group, receiver] = [groups.require(request.group), directory.require(request.to)];
    if (group.owner === receiver) throw new SimulatorError(`${request.to} already owns ${group.id}`);
    groups.move(group, receiver, 'console');
  }

  return {
    /** Ends the wait of the matching transfers, each as it is bound to end. Returns how many. */
    completeTakeovers: command(z.tuple([takeoverFilter]), (filter = {}) => {
      const wanted = filter.customers && new Set(filter.customers.map((id) => customers.require(id)));
      const due = transfers
        .waiting()
        .filter(({ relation }) => wanted?.has(relation.customer) ?? true)
        .filter(({ relation }) => !filter.giver || sameUserid(relation.member.userid, filter.giver))
        .filter(({ receiver }) => !filter.receiver || sameUserid(receiver.userid, filter.receiver))
        .filter((transfer) => filter.force || !transfers.hangs(transfer))
        .slice(0, filter.limit);
      callbacks.during(filter, () => due.forEach((transfer) => transfers.settle(transfer)));
      return due.length;
    }),

    /** The customer refuses what is pending or, if nothing is, their next transfer when its wait ends. */
    refuse: command(z.tuple([text, quiet]), (id, how = {}) => {
      const customer = customers.require(id);
      const pending = transfers.history(customer).filter(isWaiting);
      if (pending.length === 0) transfers.willRefuse.add(customer);
      callbacks.during(how, () => pending.forEach((transfer) => transfers.fail(transfer, 'refused')));
    }),

    /** An admin moves a customer or a group in WeCom's own console: at once, unless `pending`. */
    consoleTransfer: command(z.tuple([consoleRequest, quiet]), (request, how = {}) =>
      callbacks.during(how, () => {
        if ('customer' in request) moveCustomer(request);
        else moveGroup(request);
      }),
    ),
  };
}
