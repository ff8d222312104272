import assert from 'node:assert/strict';
import pino from 'pino';
import sql, { raw } from 'sql-template-tag';
import { SYSTEM, type Caller } from '../../src/domain/actor.js';
import type { Cue, StoredEvent } from '../../src/domain/cue.js';
import { syncCustomers } from '../../src/operations/corp/customers.js';
import { syncGroups } from '../../src/operations/corp/groups.js';
import { requestHandover } from '../../src/operations/inService.js';
import { reconciliationSteps as steps } from '../../src/operations/reconciliation/index.js';
import type { Services } from '../../src/operations/services.js';
import { startSimulator, type SimulatorOptions } from '../../src/simulator/index.js';
import { findReconciliation } from '../../src/store/corp/reconciliations.js';
import { listReviews } from '../../src/store/corp/reviewQueue.js';
import { setCorpIfUnset } from '../../src/store/installation.js';
import { findMember } from '../../src/store/members.js';
import { createWeComClient } from '../../src/wecom/client.js';
import { interpretEvent } from '../../src/wecom/events.js';
import { memoryTokens } from '../../src/wecom/tokens.js';
import { createTestDatabase } from '../support/servers.js';

export const ADMIN: Caller = { ...SYSTEM, name: 'key:test', readOnly: false, scope: null };

export const GET_CUSTOMER = 'externalcontact/get';
export const LIST_RELATIONS = 'externalcontact/batch/get_by_user';

export type Corp = Awaited<ReturnType<typeof startCorp>>;

/** The operations against the simulator, with no workflows: the test plays the inbox and the worker. */
export async function startCorp(options: SimulatorOptions = {}) {
  let time = Date.parse('2027-03-01T02:00:00Z');
  const clock = { now: () => new Date(time) };
  const [{ db, drop }, sim] = await Promise.all([
    createTestDatabase(),
    startSimulator({ ...options, clock }),
  ]);
  const wecom = createWeComClient({
    ...sim.credentials,
    apiUrl: sim.url,
    timeoutMs: 20_000,
    tokens: memoryTokens(),
  });
  const services: Services = {
    db,
    wecom,
    clock,
    log: pino({ level: 'silent' }),
    wecomTimeoutMs: 20_000,
    publicUrl: sim.url,
  };
  if (!options.company)
    for (const userid of ['amy', 'bob', 'cat']) sim.addMember(userid, { name: userid, silent: true });

  let heard = 0;
  let lastId = 0;
  const event = (cue: Cue, occurredAt = clock.now()): StoredEvent => ({
    id: ++lastId,
    cue,
    occurredAt,
    receivedAt: clock.now(),
  });
  const pass = (ms: number) => void (time += ms);

  async function install() {
    pass(60_000);
    await setCorpIfUnset(db, sim.credentials.corpId, clock.now());
  }

  async function begin() {
    await install();
    const run = await steps.beginReconciliation(services, { workflowId: 'test' });
    assert.ok(run);
    return run;
  }

  async function carryOut(run: { id: number }) {
    await steps.planReconciliation(services, run);
    while ((await steps.readReconciliationLists(services, run)).inMs !== null);
    while ((await steps.checkReconciliationSubjects(services, run)).inMs !== null);
    await steps.finishReconciliation(services, run);
    pass(60_000);
    return (await findReconciliation(db, run.id))!;
  }

  /** The events that the simulator has raised since the last call. */
  function events(): StoredEvent[] {
    const callbacks = sim.callbacks().slice(heard);
    heard += callbacks.length;
    return callbacks.flatMap(({ fields }) => {
      const read = interpretEvent(
        Object.fromEntries(Object.entries(fields).map(([name, value]) => [name, String(value ?? '')])),
      );
      return read ? event(read.cue, read.occurredAt) : [];
    });
  }

  /** Returns the events that are to be looked at again. */
  async function deliver(some = events()): Promise<StoredEvent[]> {
    const again = [...(await syncCustomers(services, some)), ...(await syncGroups(services, some))];
    return some.filter(({ id }) => again.includes(id));
  }

  return {
    ...{ db, sim, services, clock, pass, event, events, deliver, install, begin, carryOut },
    reconcile: async () => carryOut(await begin()),
    member: async (userid: string) => (await findMember(db, userid))!,
    customer: (id: string) => db.one<any>(sql`select * from customers where id = ${id}`),
    count: async (table: string) => (await db.one<any>(sql`select count(*) from ${raw(table)}`)).count,
    owners: (id: string) =>
      db.column<string>(sql`
        select userid from relations join members m on m.id = member_id where customer_id = ${id} order by 1`),
    tags: (id: string) =>
      db.column<string>(
        sql`select t.name from customers c join tags t on t.id = any(c.tag_ids) where c.id = ${id} order by 1`,
      ),
    groupOwner: async (id: string) =>
      (
        await db.first<any>(sql`
        select userid from groups g join members m on m.id = owner_id where g.id = ${id} and dismissed_at is null`)
      )?.userid,
    /** Each entry as `type from>to`. */
    feed: () =>
      db.column<string>(sql`
        select format('%s %s>%s', type, (select userid from members where id = from_id),
                      (select userid from members where id = to_id))
          from feed where type ~ '^(customer|group)' order by id`),
    reviews: (): Promise<any[]> => listReviews(db, null, { status: 'open', limit: 1000 }),
    handOver: (kind: 'customer' | 'group', from: string, to: string, ids: string[]) => {
      const terms = { message: null, note: null, startAt: null, consent: false, overrideCaps: false };
      return requestHandover(
        services,
        ADMIN,
        { ...terms, kind, from, to, selection: { by: 'ids', ids } },
        null,
      );
    },
    close: () => Promise.all([sim.close(), drop()]),
  };
}

/** A corp of its own for each test. */
export function eachWithCorp(use: (corp: Corp) => void, options?: SimulatorOptions) {
  let corp: Corp;
  beforeEach(async () => use((corp = await startCorp(options))));
  afterEach(() => corp.close());
}
