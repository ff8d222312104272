import { z } from 'zod';
import { endpointName } from '../endpoints/index.js';
import type { Traffic } from '../http/traffic.js';
import type { Relation } from '../world/customers.js';
import { sameUserid } from '../world/directory.js';
import type { World } from '../world/world.js';
import { command, noArguments, text, userid } from './command.js';

/** WeCom's side of the story, as copies. Userids are spelt as registered, and times are in milliseconds. */
export function readers(world: World, traffic: Traffic) {
  const { directory, customers, groups, transfers } = world;
  const reader = <Result>(read: () => Result) => command(noArguments, read);
  const customerOf = (relation: Relation) => customers.idOf(relation.customer);

  return {
    calls: command(z.tuple([endpointName.optional()]), (name) =>
      traffic.calls.filter((call) => !name || call.endpoint === name).map((call) => ({ ...call })),
    ),
    /** Every transfer that WeCom accepted. The items that it refused are in `calls`. */
    transfers: reader(() =>
      transfers.all.map(({ relation, receiver, route, via, message, outcome, requestedAt, settledAt }) => ({
        customer: customerOf(relation),
        giver: relation.member.userid,
        receiver: receiver.userid,
        route,
        via,
        message,
        outcome,
        requestedAt,
        settledAt,
      })),
    ),
    groupTransfers: reader(() =>
      groups.moves.map((move) => ({ ...move, giver: move.giver.userid, receiver: move.receiver.userid })),
    ),
    conflicts: reader(() => structuredClone(transfers.conflicts)),
    messages: reader(() => structuredClone(world.messages)),
    callbacks: reader(() => structuredClone(world.callbacks.all)),

    departments: reader(() => structuredClone([...directory.departments.values()])),
    /** Those in the directory now. */
    members: reader(() =>
      directory
        .current()
        .map((member) => ({ ...structuredClone(member), customers: customers.of(member).length })),
    ),
    tags: reader(() => structuredClone(customers.tags)),
    customer: command(z.tuple([text]), (id) => ({ id, ...customers.profileOf(customers.require(id)) })),
    /** With a leaver whose relation nobody has inherited yet. */
    followersOf: command(z.tuple([text]), (id) =>
      customers.followers(customers.require(id)).map(({ member }) => member.userid),
    ),
    customersOf: command(z.tuple([userid]), (id) =>
      directory.spellsOf(id).flatMap((member) => customers.of(member).map(customerOf)),
    ),
    allRelations: reader(() =>
      directory.everyone.flatMap((member) =>
        customers.of(member).map((relation) => ({
          customer: customerOf(relation),
          userid: member.userid,
          resigned: member.resignedAt !== null,
          deletedByCustomer: customers.deletedByCustomer.has(relation),
        })),
      ),
    ),
    /** As the unassigned list shows it now. */
    unassigned: reader(() =>
      transfers
        .unassigned()
        .map((relation) => ({ customer: customerOf(relation), giver: relation.member.userid })),
    ),

    /** The true owner, whatever reads still show. */
    groupOwner: command(z.tuple([text]), (id) => groups.require(id).owner.userid),
    groupsOf: command(z.tuple([userid]), (id) =>
      groups
        .live()
        .filter((group) => sameUserid(group.owner.userid, id))
        .map((group) => group.id),
    ),
    allGroups: reader(() =>
      groups.live().map((group) => ({
        id: group.id,
        name: group.name,
        owner: group.owner.userid,
        members: group.members.map((member) => member.userid),
        customers: group.customers.map((customer) => customers.idOf(customer)),
      })),
    ),
  };
}
