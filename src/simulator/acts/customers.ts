import { z } from 'zod';
import { welcomeCode } from '../callbacks.js';
import { SimulatorError } from '../errors.js';
import { toSeconds } from '../time.js';
import type { Notes, Relation } from '../world/customers.js';
import type { Member } from '../world/directory.js';
import { groupName } from '../world/names.js';
import type { World } from '../world/world.js';
import { command, options, quiet, text, userid } from './command.js';

const SCANNED_QR_CODE = 1;
const SHARED_BY_COLLEAGUE = 201;

const labels = z.array(text).max(3000);
const profile = { name: text, corpName: text, unionid: text };
const details = {
  ...profile,
  tags: labels,
  addWay: z.int(),
  state: text,
  remark: text,
  description: text,
  remarkCorpName: text,
};
type Details = Partial<z.infer<z.ZodObject<typeof details>>>;

export function customerActs({ directory, customers, groups, transfers, callbacks, now, naming }: World) {
  function notesOf({
    tags = [],
    addWay = SCANNED_QR_CODE,
    state,
    remark,
    description,
    remarkCorpName,
  }: Details): Notes {
    return {
      tags: tags.map((label) => customers.tag(label)),
      addWay,
      state,
      remark,
      description,
      remarkCorpName,
    };
  }

  const profileOf = ({ name, corpName, unionid }: Details) => ({ name, corpName, unionid });

  function requireStranger(member: Member, customer: number): void {
    if (!customers.between(member, customer)) return;
    throw new SimulatorError(`${member.userid} already follows ${customers.idOf(customer)}`);
  }

  const onRelation = (change: string, act: (relation: Relation) => void) =>
    command(z.tuple([text, userid, quiet]), (customer, member, how = {}) => {
      const relation = customers.requireRelation(customer, member);
      act(relation);
      callbacks.during(how, () => callbacks.customerChanged(change, relation.member, customer));
    });

  return {
    /** Customers who were always there: no events. */
    addCustomers: command(
      z.tuple([userid, z.int().min(0).max(1_000_000), options(details)]),
      (id, count, how = {}) => {
        const member = directory.require(id);
        const [notes, shared, since] = [notesOf(how), profileOf(how), toSeconds(now())];
        return Array.from({ length: count }, () => {
          const customer = customers.create(shared);
          customers.link(member, customer, notes, since);
          return customers.idOf(customer);
        });
      },
    ),

    /** A new customer adds the member, or with `customer` a known one does. */
    customerAdds: command(z.tuple([userid, options({ ...details, customer: text })]), (id, how = {}) => {
      const member = directory.require(id);
      const customer = how.customer ? customers.require(how.customer) : customers.create(profileOf(how));
      requireStranger(member, customer);
      customers.link(member, customer, notesOf(how), toSeconds(now()));
      const added = { customer: customers.idOf(customer), welcomeCode: welcomeCode() };
      const fields = { State: how.state, WelcomeCode: added.welcomeCode };
      callbacks.during(how, () =>
        callbacks.customerChanged('add_external_contact', member, added.customer, fields),
      );
      return added;
    }),

    /** Gives the customer one more follower, with a copy of the first one's tags and remarks. */
    shareCustomer: command(z.tuple([text, userid, quiet]), (id, colleague, how = {}) => {
      const [customer, member] = [customers.require(id), directory.require(colleague)];
      const [source] = customers.followers(customer);
      if (!source) throw new SimulatorError(`Nobody follows ${id}, so nobody can share them`);
      requireStranger(member, customer);
      const notes = { ...source.notes, state: undefined, addWay: SHARED_BY_COLLEAGUE };
      customers.link(member, customer, notes, toSeconds(now()));
      callbacks.during(how, () => callbacks.customerChanged('add_external_contact', member, id));
    }),

    editTags: command(
      z.tuple([text, userid, options({ add: labels, remove: labels })]),
      (id, member, how = {}) => {
        const relation = customers.requireRelation(id, member);
        const tags = new Set([...relation.notes.tags, ...notesOf({ tags: how.add }).tags]);
        for (const tag of notesOf({ tags: how.remove }).tags) tags.delete(tag);
        relation.notes = { ...relation.notes, tags: [...tags] };
        callbacks.during(how, () => callbacks.customerChanged('edit_external_contact', relation.member, id));
      },
    ),

    /** WeCom sends no event when customers change their own profile. */
    renameCustomer: command(z.tuple([text, text, quiet]), (id, name) => {
      customers.setProfile(customers.require(id), { name });
    }),

    memberDeletesCustomer: onRelation('del_external_contact', (relation) => {
      transfers.abandon(relation);
      customers.unlink(relation);
    }),
    customerDeletesMember: onRelation('del_follow_user', (relation) =>
      customers.deletedByCustomer.add(relation),
    ),

    addGroups: command(
      z.tuple([
        userid,
        z.int().min(0).max(100_000),
        options({ name: text, members: z.array(userid), customers: z.array(text) }),
      ]),
      (id, count, how = {}) => {
        const owner = directory.require(id);
        const members = (how.members ?? []).map((member) => directory.require(member));
        const guests = (how.customers ?? []).map((customer) => customers.require(customer));
        const ids = Array.from(
          { length: count },
          () => groups.add(how.name ?? groupName(naming), owner, members, guests).id,
        );
        callbacks.during(how, () => ids.forEach((group) => callbacks.groupChanged('create', owner, group)));
        return ids;
      },
    ),

    dismissGroup: command(z.tuple([text, quiet]), (id, how = {}) => {
      const group = groups.require(id);
      group.dismissed = true;
      callbacks.during(how, () => callbacks.groupChanged('dismiss', group.owner, id));
    }),
  };
}
