// What grows with the company: the copy, reconciliation, lists, a preview, an import.
import assert from 'node:assert/strict';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import {
  median,
  percentile,
  report,
  seconds,
  SEED,
  timed,
  timesOf,
  waitFor,
  withSpread,
} from '../measure.js';
import { onStage, type Stage } from '../stage.js';

const LIST = 'externalcontact/batch/get_by_user';

async function scans(stage: Stage) {
  const { sim, db, count } = stage;
  const relations = await count('relations');
  const copyCalls = sim.calls(LIST).length;
  const copyMemory = await stage.peakMegabytes();
  // In real use a day lies between two scans.
  await stage.refillAllowance();
  await stage.reconcile();
  assert.deepEqual(await stage.list('/v1/reviews'), []);
  const { rows } = await db.query(
    'select extract(epoch from finished_at - started_at)::float8 as took from reconciliations order by id',
  );
  const scan = (took: number, calls: number, memory: number) =>
    `${seconds(took * 1000)}, ${Math.round(relations / took)} relations a second, ` +
    `${calls} list calls (the floor is ${Math.ceil(relations / 100)}), ${memory} MB`;
  return [
    ['First copy', scan(rows[0].took, copyCalls, copyMemory)],
    [
      'Reconciliation',
      scan(rows.at(-1).took, sim.calls(LIST).length - copyCalls, await stage.peakMegabytes()),
    ],
  ];
}

/** What a year leaves behind in which a fifth of all relations move, 200 to a batch. */
async function yearOfHistory({ db, count }: Stage) {
  await db.query(`
    create temporary table moved as
      select customer_id, member_id, number / 200 + 1 as batch_id, number + 1 as id,
             now() - interval '365 days' * (1 - number::float8 / total) - interval '1 day' as at
        from (select *, row_number() over (order by member_id) - 1 as number, count(*) over () / 5 as total
                from relations) numbered where number < total;
    insert into batches (kind, route, giver_id, workflow_id, departed_at, send_at, first_sent_at, created_by, created_at, finished_at)
      select 'departure', 'resigned', min(member_id), 'old', min(at), min(at), min(at), 'system', min(at), min(at)
        from moved group by batch_id order by batch_id;
    insert into transfers (batch_id, giver_id, customer_id, route, state, receiver_id, child, created_at, closed_at)
      select batch_id, member_id, customer_id, 'resigned', 'completed', member_id, 'started', at, at from moved order by id;
    insert into attempts (transfer_id, number, receiver_id, kind, reserved_at, route, sent_at, called_at, accepted_at, ended_at, outcome)
      select id, 1, member_id, 'customer', at, 'resigned', at, at, at, at, 'completed' from moved order by id;
    insert into transfer_steps (transfer_id, state, receiver_id, occurred_at)
      select id, state, member_id, at from moved, unnest('{pending,initiated,completed}'::text[]) state order by id;
    insert into owner_changes (customer_id, from_id, to_id, cause, transfer_id, occurred_at)
      select customer_id, member_id, member_id, 'transfer', id, at from moved order by id;
    insert into feed (id, type, occurred_at, customer_id, from_id, to_id, batch_id, transfer_id)
      select id, 'customer.owner_changed', at, customer_id, member_id, member_id, batch_id, id from moved order by id;
    update feed_counter set last_id = (select max(id) from feed)`);
  await db.query('vacuum analyze');
  return [['Transfers of a year, added for the rows below', await count('transfers')]];
}

async function decisions(stage: Stage, customers: number) {
  await stage.patch('/v1/policy', { receivers: 'corp', departures: { hold: '1h' } });
  const previews = await timesOf(3, () => stage.post('/v1/previews', { from: 'leaver' }));
  const decided = await timed(async () => {
    stage.sim.resign('leaver');
    await waitFor(async () => (await stage.count('decided')) === customers, 100);
  });
  const { rows } = await stage.db.query(
    `select pg_total_relation_size('decisions') + pg_total_relation_size('decided') as bytes`,
  );
  return [
    [`Preview of ${customers} customers over all members`, withSpread(previews)],
    ['Their departure event → all decided and reserved', seconds(decided)],
    ['Stored for their explanations', `${(rows[0].bytes / 1e6).toFixed(1)} MB`],
  ];
}

async function lists(stage: Stage) {
  const batch = await stage.batchOf('leaver');
  const [transfer] = (await stage.get(`/v1/transfers?batch=${batch.id}&limit=1`)).items;
  const { name } = await stage.get(`/v1/customers/${transfer.customer}`);
  const lastPage = async (path: string) => {
    let cursor = '';
    for (let next; (next = (await stage.get(`${path}&limit=1000${cursor}`)).nextCursor);)
      cursor = `&cursor=${next}`;
    return path + cursor;
  };
  const paths = [
    ...[
      'status',
      'overview',
      'members',
      'customers',
      'groups',
      'batches',
      'transfers',
      'pool',
      'reviews',
      'feed',
      'audit',
    ],
    ...[name, '查无此人'].flatMap((text) =>
      ['members', 'customers', 'transfers'].map((list) => `${list}?search=${encodeURIComponent(text)}`),
    ),
    ...[
      'customers?owner=leaver',
      `batches/${batch.id}`,
      `transfers?batch=${batch.id}`,
      'transfers?state=manual',
    ],
    ...[`customers/${transfer.customer}`, `transfers/${transfer.id}/explanation?member=${transfer.to}`],
  ].map((path) => `/v1/${path}`);
  paths.push(await lastPage('/v1/customers?owner=leaver'), await lastPage(`/v1/transfers?batch=${batch.id}`));

  const p95s = [];
  for (const path of paths)
    p95s.push({ path, ms: percentile(await timesOf(20, () => stage.get(path)), 0.95) });
  const show = ({ path, ms }) =>
    `${Math.round(ms)} ms \`${decodeURIComponent(path).replace(/cursor=.*/, 'cursor=LAST')}\``;
  return [
    [
      `p95 of ${paths.length} lists, searches and overviews: the median`,
      `${Math.round(median(p95s.map(({ ms }) => ms)))} ms`,
    ],
    ['The last pages', p95s.slice(-2).map(show).join(', ')],
    [
      'The slowest',
      p95s
        .toSorted((a, b) => b.ms - a.ms)
        .slice(0, 4)
        .map(show)
        .join(', '),
    ],
  ];
}

async function imports(stage: Stage, size: number) {
  const { rows } = await stage.db.query('select id from customers limit $1', [size]);
  const csv = (region: string) =>
    `external_userid,区域,行业\n${rows.map(({ id }) => `${id},${region},制造业`).join('\n')}`;
  const byApi = await timed(() => stage.file('/v1/imports/customers', csv('华东')));
  const file = join(stage.dataDir, 'customers.csv');
  await writeFile(file, csv('华南'));
  const byCommand = await timed(() => stage.command('import', 'customers', file));
  assert.equal(await stage.count(`customers where region = '华南'`), size);
  return [[`Import of ${size} rows: API, command`, `${seconds(byApi)}, ${seconds(byCommand)}`]];
}

export function corp(company: { members: number; relations: number }) {
  const customers = company.relations / 50;
  const addLeaver = (sim: Stage['sim']) => {
    sim.addMember('leaver', { ceiling: customers });
    sim.addCustomers('leaver', customers);
  };
  return onStage({ corp: addLeaver, simulator: { seed: SEED, company } }, async (stage) =>
    report(`${company.members} members, ${company.relations} relations`, [
      ...(await scans(stage)),
      ...(await yearOfHistory(stage)),
      ...(await decisions(stage, customers)),
      ...(await lists(stage)),
      ...(await imports(stage, company.relations / 10)),
      ['`handover --help`', withSpread(await timesOf(5, () => stage.command('--help')))],
    ]),
  );
}
