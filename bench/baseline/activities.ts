import type pg from 'pg';
import type { WeComApi } from '../../src/wecom/api.js';

export const SCHEMA = `
  create table receivers (userid text primary key, reserved int not null default 0);
  create table transfers (customer text primary key, owner text not null, target text, state text not null);
  create table events (id text primary key);`;

const CAP = 200;

export const createActivities = (db: pg.Pool, wecom: WeComApi) => ({
  async listCustomers(giver: string): Promise<string[]> {
    return (await wecom.listUnassigned())
      .filter((row) => row.giver === giver)
      .map(({ customer }) => customer);
  },

  /** One atomic statement, and no waiting on a receiver whom another child is reserving. */
  async decideAndReserve(giver: string, customer: string): Promise<string> {
    const { rows } = await db.query(
      `with chosen as (
         update receivers set reserved = reserved + 1
          where userid = (select userid from receivers where userid <> $1 and reserved < $3
                           order by reserved, userid limit 1 for update skip locked)
         returning userid)
       insert into transfers select $2, $1, userid, 'pending' from chosen
       on conflict (customer) do update set state = transfers.state returning target`,
      [giver, customer, CAP],
    );
    return rows[0].target;
  },

  async callWeCom(giver: string, receiver: string, customer: string): Promise<void> {
    const request = { route: 'resigned' as const, giver, receiver, customers: [customer], message: null };
    const [{ action }] = await wecom.transferCustomers(request);
    if (action !== 'accepted' && action !== 'in_progress') throw new Error(`WeCom answered ${action}`);
  },

  async markSent(customer: string): Promise<void> {
    await db.query(`update transfers set state = 'initiated' where customer = $1`, [customer]);
  },

  async finish(customer: string, isCompleted: boolean): Promise<void> {
    const change = isCompleted ? `state = 'completed', owner = target, target = null` : `state = 'manual'`;
    await db.query(`update transfers set ${change} where customer = $1 and state = 'initiated'`, [customer]);
  },
});
