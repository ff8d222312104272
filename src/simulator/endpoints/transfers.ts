import { z } from 'zod';
import { Errcode, Rejection } from '../errors.js';
import { toSeconds } from '../time.js';
import { leftOverAYearAgo, looseUserid, receiverErrcode, type Route } from '../world/corp.js';
import type { Relation } from '../world/customers.js';
import { sameUserid, type Member } from '../world/directory.js';
import type { Transfer } from '../world/transfers.js';
import type { World } from '../world/world.js';
import { cursor, endpoint, id, paginate, upTo100Ids, visibleMember, type ItemFault } from './endpoint.js';

const pair = z.object({ handover_userid: id, takeover_userid: id });
const transferRequest = pair.extend({
  external_userid: upTo100Ids,
  transfer_success_msg: z.string().optional(),
});
type TransferRequest = z.infer<typeof transferRequest>;

const RESULT_STATUS = { done: 1, waiting: 2, refused: 3, receiver_full: 4, void: 5 } as const;
const MESSAGE_LIMIT = 200;

function relationsNamed({ customers }: World, customerId: string): Relation[] | undefined {
  const customer = customers.find(customerId);
  return customer === undefined ? undefined : customers.followers(customer);
}

/** Runs on arrival, so that a second receiver is on record even if the call is then refused. */
export function noteConflicts(world: World, body: unknown): void {
  const request = transferRequest.safeParse(body).data;
  if (!request) return;
  request.external_userid
    .flatMap((customer) => relationsNamed(world, customer) ?? [])
    .filter(({ member }) => sameUserid(member.userid, request.handover_userid))
    .forEach((relation) => world.transfers.noteConflict(relation, request.takeover_userid));
}

function onJobGiver({ directory, settings }: World, userid: string): Member[] {
  const giver = directory.findVisible(userid);
  if (
    giver?.resignedAt === null &&
    (giver.status === 'active' || settings.unknowns.inactiveGiverCanTransfer)
  ) {
    return [giver];
  }
  throw new Rejection(Errcode.invalidUserid, 'invalid userid');
}

/** Several, if the userid has left more than once. */
function resignedGivers(world: World, userid: string): Member[] {
  const spells = world.directory.spellsOf(userid);
  if (spells.length === 0) throw new Rejection(Errcode.invalidUserid, 'invalid userid');
  const cutOff = world.now() - world.settings.unassignedLagMs;
  const leavers = spells.filter(({ resignedAt }) => resignedAt !== null && resignedAt <= cutOff);
  if (leavers.length === 0) throw new Rejection(Errcode.giverNotResigned, 'user not resigned');
  const recent = leavers.filter((leaver) => !leftOverAYearAgo(world, leaver));
  if (recent.length === 0) throw new Rejection(Errcode.loginExpired, 'resigned over a year ago');
  return recent;
}

/** Throws the receiver's fault, or returns it where it is to be given for each item. */
export function checkReceiver(world: World, userid: string): { receiver: Member; errcode: number } {
  const receiver = visibleMember(world, userid);
  const errcode = receiverErrcode(receiver);
  if (errcode !== 0 && !world.settings.unknowns.receiverErrorsPerItem) throw new Rejection(errcode);
  return { receiver, errcode };
}

function transfer(world: World, route: Route, request: TransferRequest, itemFault: ItemFault) {
  const message = (route === 'on_job' && request.transfer_success_msg) || null;
  const length = world.settings.unknowns.messageLimitInBytes
    ? Buffer.byteLength(message ?? '')
    : Array.from(message ?? '').length;
  if (length > MESSAGE_LIMIT) throw new Rejection(Errcode.badParameter, 'transfer_success_msg is too long');

  const givers = (route === 'on_job' ? onJobGiver : resignedGivers)(world, request.handover_userid);
  const { receiver, errcode } = checkReceiver(world, request.takeover_userid);
  if (givers.includes(receiver)) throw new Rejection(Errcode.sameMember, 'giver and receiver are the same');

  const start = (customer: string): number => {
    const relations = relationsNamed(world, customer);
    if (!relations) return Errcode.noSuchCustomer;
    const relation = relations.find(({ member }) => givers.includes(member));
    if (!relation) return route === 'on_job' ? Errcode.noRelation : Errcode.notGiversCustomer;
    return world.transfers.start({ route, via: 'api', relation, receiver, message });
  };
  return {
    customer: request.external_userid.map((customer) => ({
      external_userid: customer,
      errcode: itemFault(customer) || errcode || start(customer),
    })),
  };
}

function takeoverTime({ outcome, dueAt, settledAt }: Transfer): number {
  return outcome === 'waiting' || outcome === 'done' ? toSeconds(settledAt ?? dueAt) : 0;
}

const transferEndpoint = (route: Route) =>
  endpoint(
    'POST',
    transferRequest,
    (world, request, itemFault) => transfer(world, route, request, itemFault),
    {
      customer: [],
    },
  );

const resultEndpoint = (route: Route) =>
  endpoint(
    'POST',
    pair.extend({ cursor }),
    (world, input) => {
      const rows = world.transfers.results(
        route,
        input.handover_userid,
        visibleMember(world, input.takeover_userid),
      );
      const { page, next_cursor } = paginate(rows, input.cursor, 1000);
      const customer = page.map((row) => ({
        external_userid: world.customers.idOf(row.relation.customer),
        status: RESULT_STATUS[row.outcome],
        takeover_time: takeoverTime(row),
      }));
      return { customer, next_cursor };
    },
    { customer: [] },
  );

export const transferEndpoints = {
  'externalcontact/transfer_customer': transferEndpoint('on_job'),
  'externalcontact/transfer_result': resultEndpoint('on_job'),
  'externalcontact/resigned/transfer_customer': transferEndpoint('resigned'),
  'externalcontact/resigned/transfer_result': resultEndpoint('resigned'),

  'externalcontact/get_unassigned_list': endpoint(
    'POST',
    z.object({ cursor, page_size: z.int().min(1).max(1000).default(1000) }),
    (world, input) => {
      const placeOf = world.settings.unknowns.unstableUnassignedCursor
        ? undefined
        : (row: Relation) => row.serial;
      const { page, next_cursor } = paginate(
        world.transfers.unassigned(),
        input.cursor,
        input.page_size,
        placeOf,
      );
      const info = page.map(({ member, customer }) => ({
        handover_userid: looseUserid(world, member),
        external_userid: world.customers.idOf(customer),
        dimission_time: toSeconds(member.resignedAt ?? 0),
      }));
      return { info, is_last: next_cursor === '', next_cursor };
    },
    { info: [] },
  ),
};
