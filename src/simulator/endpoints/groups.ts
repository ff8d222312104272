import { z } from 'zod';
import { Errcode, Rejection } from '../errors.js';
import { toSeconds } from '../time.js';
import { looseUserid, type Route } from '../world/corp.js';
import type { Member } from '../world/directory.js';
import type { Group } from '../world/groups.js';
import type { World } from '../world/world.js';
import { cursor, endpoint, id, paginate, upTo100Ids } from './endpoint.js';
import { checkReceiver } from './transfers.js';

const listQuery = z.object({
  limit: z.int().min(1).max(1000),
  cursor,
  status_filter: z.int().min(0).max(3).default(0),
  owner_filter: z.object({ userid_list: z.array(id).max(100).optional() }).optional(),
});

function list(world: World, query: z.infer<typeof listQuery>) {
  const { groups, directory } = world;
  const owners = new Set(query.owner_filter?.userid_list?.map((userid) => userid.toLowerCase()));
  if (owners.size === 0 && directory.visible().length > 1000) {
    throw new Rejection(Errcode.needsOwnerFilter, 'over 1000 members: owner_filter is required');
  }
  const isWanted = (owner: Member) =>
    !owner.hidden && (owners.size > 0 ? owners.has(owner.userid.toLowerCase()) : owner.resignedAt === null);
  const rows = groups
    .live()
    .filter((group) => isWanted(groups.shownOwner(group)))
    .map((group) => ({ chat_id: group.id, status: groups.statusOf(group) }))
    .filter(({ status }) => query.status_filter === 0 || status === query.status_filter);
  const { page, next_cursor } = paginate(rows, query.cursor, query.limit);
  return { group_chat_list: page, next_cursor };
}

function describeGroup(world: World, group: Group, withNames: boolean) {
  const joined = { join_time: toSeconds(group.createdAt), join_scene: 1, group_nickname: '' };
  const members = group.members
    .filter((member) => member.resignedAt === null)
    .map((member) => ({ userid: looseUserid(world, member), type: 1, name: member.name }));
  const customers = group.customers.map((customer) => ({
    userid: world.customers.idOf(customer),
    type: 2,
    name: world.customers.profileOf(customer).name,
  }));
  return {
    chat_id: group.id,
    name: group.name,
    owner: world.groups.shownOwner(group).userid,
    create_time: joined.join_time,
    notice: '',
    member_version: String(group.moves.length),
    admin_list: [],
    member_list: [...members, ...customers].map((each) => ({
      ...each,
      ...joined,
      name: withNames ? each.name : undefined,
    })),
  };
}

const transferEndpoint = (route: Route) =>
  endpoint(
    'POST',
    z.object({ chat_id_list: upTo100Ids, new_owner: id }),
    (world, request, itemFault) => {
      const { receiver, errcode } = checkReceiver(world, request.new_owner);
      const items = request.chat_id_list.map((group) => ({
        chat_id: group,
        errcode: itemFault(group) || errcode || world.groups.transfer(group, route, receiver),
        errmsg: 'not transferred',
      }));
      return { failed_chat_list: items.filter((item) => item.errcode !== 0) };
    },
    { failed_chat_list: [] },
  );

export const groupEndpoints = {
  'externalcontact/groupchat/list': endpoint('POST', listQuery, list, { group_chat_list: [] }),

  'externalcontact/groupchat/get': endpoint(
    'POST',
    z.object({ chat_id: id, need_name: z.literal([0, 1]).default(0) }),
    (world, input) => {
      const group = world.groups.all.get(input.chat_id);
      if (!group) throw new Rejection(Errcode.noSuchGroup, 'chat id does not exist');
      if (group.dismissed) throw new Rejection(Errcode.groupDismissed, 'group dismissed');
      if (group.owner.hidden) throw new Rejection(Errcode.outOfSight, 'no privilege to access the owner');
      return { group_chat: describeGroup(world, group, input.need_name === 1) };
    },
  ),

  'externalcontact/groupchat/transfer': transferEndpoint('resigned'),
  'externalcontact/groupchat/onjob_transfer': transferEndpoint('on_job'),
};
