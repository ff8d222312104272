/** The one way to set a fresh read of customers beside what we hold: for events, reviews and reconciliation. */
import pMap from 'p-map';
import type { Member } from '../../domain/member.js';
import { byId, distinct, idsOf } from '../../domain/sets.js';
import { useridKey } from '../../domain/wecomRules.js';
import { getStandings, type Standing } from '../../store/corp/standings.js';
import type { Transaction } from '../../store/database.js';
import { findMembers, getMembers, lockMembers } from '../../store/members.js';
import { WeComError, type WeComCustomer, type WeComRelation } from '../../wecom/api.js';
import type { Services } from '../services.js';
import { isInDirectory, readMembers } from './directory.js';
import { actingOn, IN_PARALLEL, orFailure, type Setback } from './reads.js';

export interface Follower {
  member: Member;
  relation: WeComRelation;
}

export interface CustomerReading {
  standing: Standing;
  /** Null if WeCom shows nobody who follows them. */
  customer: WeComCustomer | null;
  /** All that WeCom shows, which may include a leaver's. */
  relations: WeComRelation[];
  /** Those of them whose member is in the directory. */
  followers: Follower[];
  /** Our owners who are not among the followers, as the directory has them now. */
  absent: Member[];
}

type Answer = Pick<CustomerReading, 'standing' | 'customer' | 'relations'>;

const ownerIds = ({ owners }: Standing) => owners.map(({ memberId }) => memberId);

async function withMembers({ db }: Services, answers: Answer[]): Promise<CustomerReading[]> {
  const userids = answers.flatMap(({ relations }) => relations.map(({ userid }) => userid));
  const named = await findMembers(db, distinct(userids));
  const owners = byId(await getMembers(db, distinct(answers.flatMap(({ standing }) => ownerIds(standing)))));
  return answers.map((answer) => {
    const followers = answer.relations.flatMap((relation) => {
      const member = named.get(useridKey(relation.userid));
      return member && isInDirectory(member) ? [{ member, relation }] : [];
    });
    const absent = ownerIds(answer.standing)
      .filter((id) => !followers.some(({ member }) => member.id === id))
      .flatMap((id) => owners.get(id) ?? []);
    return { ...answer, followers, absent };
  });
}

/** An absence means nothing if the member has just left or gone out of sight, and a stranger may have joined. */
const inDoubt = ({ relations, followers, absent }: CustomerReading): string[] => [
  ...absent.filter(({ status }) => status !== 'departed').map(({ userid }) => userid),
  ...relations
    .filter((each) => !followers.some(({ relation }) => relation === each))
    .map(({ userid }) => userid),
];

async function read(services: Services, ids: string[], setbacks: Map<string, Setback>) {
  const answers = await pMap(
    await getStandings(services.db, ids),
    async (standing): Promise<Answer[]> => {
      const found = await orFailure(services.wecom.getCustomer(standing.id));
      if (!(found instanceof WeComError)) {
        return [{ standing, customer: found?.customer ?? null, relations: found?.followers ?? [] }];
      }
      setbacks.set(standing.id, found);
      return [];
    },
    IN_PARALLEL,
  );
  const readings = await withMembers(services, answers.flat());
  const doubts = readings.flatMap(inDoubt);
  if (doubts.length === 0) return readings;

  const members = await orFailure(readMembers(services, doubts, { scope: true }));
  if (!(members instanceof WeComError)) return withMembers(services, readings);
  for (const reading of readings) if (inDoubt(reading).length > 0) setbacks.set(reading.standing.id, members);
  return readings.filter(({ standing }) => !setbacks.has(standing.id));
}

const ownership = (standing: Standing) => JSON.stringify([standing.lastChange?.id, ownerIds(standing)]);

async function stillCurrent(tx: Transaction, readings: CustomerReading[]): Promise<CustomerReading[]> {
  await lockMembers(
    tx,
    readings.flatMap(({ standing, followers }) => [
      ...ownerIds(standing),
      ...standing.openTransfers.map(({ giverId }) => giverId),
      ...followers.map(({ member }) => member.id),
    ]),
  );
  const now = byId(await getStandings(tx, idsOf(readings.map(({ standing }) => standing))));
  return readings.flatMap((reading) => {
    const standing = now.get(reading.standing.id);
    return standing && ownership(standing) === ownership(reading.standing) ? [{ ...reading, standing }] : [];
  });
}

export const actOnCustomers = actingOn({ read, stillCurrent });
