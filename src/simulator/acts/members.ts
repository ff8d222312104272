import { z } from 'zod';
import { SimulatorError } from '../errors.js';
import { assignDefined } from '../settings.js';
import { ROOT_DEPARTMENT, STATUS_CODES, type Member, type NewMember } from '../world/directory.js';
import { personName } from '../world/names.js';
import type { World } from '../world/world.js';
import { command, options, quiet, text, userid } from './command.js';

const count = z.int().min(0);
const chats = z.union([count.transform((daily) => [daily]), z.array(count).min(1).max(180)]);
const details = {
  name: text,
  position: text,
  departments: z.array(z.int()).min(1).max(100),
  leads: z.array(z.int()).max(100),
  directLeader: userid.nullable(),
  serving: z.boolean(),
};
const newcomer = options({
  ...details,
  status: z.enum(['active', 'disabled', 'not_activated']),
  hidden: z.boolean(),
  verified: z.boolean(),
  ceiling: count,
  chats,
});

export function memberActs({ directory, callbacks, settings, now, naming }: World) {
  function join(base: NewMember, { silent, ...fields }: z.output<typeof newcomer> = {}): string {
    assignDefined(base, fields);
    const member = directory.add(base);
    callbacks.during({ silent }, () => {
      callbacks.memberChanged('create_user', member.userid, { Department: member.departments.join(',') });
      callbacks.sightChanged('subscribe', member);
    });
    return member.userid;
  }

  function setStatus(member: Member, status: Member['status']): void {
    member.status = status;
    if (settings.unknowns.updateUserCarriesStatus) {
      callbacks.memberChanged('update_user', member.userid, { Status: STATUS_CODES[status] });
    }
    callbacks.sightChanged(status === 'active' ? 'subscribe' : 'unsubscribe', member);
  }

  const onMember = (act: (member: Member) => void) =>
    command(z.tuple([userid, quiet]), (id, how = {}) =>
      callbacks.during(how, () => act(directory.require(id))),
    );

  return {
    addDepartment: command(z.tuple([text, options({ parentId: z.int() })]), (name, how = {}) => {
      const parentId = how.parentId ?? ROOT_DEPARTMENT;
      const id = directory.addDepartment(name, parentId);
      const event = { Event: 'change_contact', ChangeType: 'create_party', Id: id, ParentId: parentId };
      callbacks.during(how, () => callbacks.send('contacts', event));
      return id;
    }),

    addMember: command(z.tuple([userid, newcomer]), (id, how) =>
      join({ userid: id, name: personName(naming).name }, how),
    ),

    /** WeCom reports a change of department, and none of the others. */
    updateMember: command(z.tuple([userid, options(details)]), (id, { silent, ...changes } = {}) => {
      const member = directory.require(id);
      directory.requireDepartments([...(changes.departments ?? []), ...(changes.leads ?? [])]);
      assignDefined(member, changes);
      const Department = changes.departments?.join(',');
      if (Department && !silent) callbacks.memberChanged('update_user', member.userid, { Department });
    }),

    /** An admin deletes the member. */
    resign: onMember((member) => {
      directory.remove(member);
      member.resignedAt ??= now();
      callbacks.memberChanged('delete_user', member.userid);
      callbacks.sightChanged('unsubscribe', member);
    }),

    /** The member leaves the corp on their own, and stays in the directory with status 5. */
    quit: onMember((member) => {
      if (settings.unknowns.quittingCountsAsResigning) member.resignedAt ??= now();
      setStatus(member, 'quit');
    }),

    /** The old customers stay unassigned. Give a name to hand the userid to another person. */
    rehire: command(z.tuple([userid, newcomer]), (id, how) => {
      const past = directory.spellsOf(id).at(-1);
      if (!past) throw new SimulatorError(`${id} has never been a member`);
      return join({ ...past, status: 'active', resignedAt: null }, how);
    }),

    rename: command(z.tuple([userid, userid, quiet]), (id, newUserid, how = {}) => {
      const member = directory.require(id);
      const old = member.userid;
      directory.rename(member, newUserid);
      callbacks.during(how, () => callbacks.memberChanged('update_user', old, { NewUserID: newUserid }));
    }),

    disable: onMember((member) => setStatus(member, 'disabled')),
    enable: onMember((member) => setStatus(member, 'active')),

    hide: onMember((member) => {
      callbacks.sightChanged('unsubscribe', member);
      member.hidden = true;
    }),
    show: onMember((member) => {
      member.hidden = false;
      callbacks.sightChanged('subscribe', member);
    }),

    setCeiling: command(z.tuple([userid, count, quiet]), (id, ceiling) => {
      directory.require(id).ceiling = ceiling;
    }),
    setVerified: command(z.tuple([userid, z.boolean(), quiet]), (id, verified) => {
      directory.require(id).verified = verified;
    }),
    /** One figure for every day, or a list from yesterday backwards that repeats. */
    setChats: command(z.tuple([userid, chats, quiet]), (id, daily) => {
      directory.require(id).chats = daily;
    }),
  };
}
