import sql, { empty, type Sql } from 'sql-template-tag';
import { policySchema, type Policy } from '../domain/policy.js';
import { json, type Queryable, type Transaction } from './database.js';

export interface PolicyVersion {
  version: number;
  policy: Policy;
  author: string;
  /** Null unless the author is a member. */
  authorName: string | null;
  createdAt: Date;
}

const versions = (condition: Sql, limit: number) => sql`
  select p.version, p.policy, p.author, m.name as author_name, p.created_at
    from policies p left join members m on lower(m.userid) = lower(p.author)
   ${condition} order by p.version desc limit ${limit}`;

const withDefaults = (saved: PolicyVersion): PolicyVersion => ({
  ...saved,
  policy: policySchema.parse(saved.policy),
});

export const latestPolicyVersion = async (db: Queryable) =>
  withDefaults(await db.one<PolicyVersion>(versions(empty, 1)));

export async function findPolicyVersion(db: Queryable, version: number) {
  const saved = await db.first<PolicyVersion>(versions(sql`where p.version = ${version}`, 1));
  return saved && withDefaults(saved);
}

/** The newest first. */
export async function listPolicyVersions(db: Queryable, before: number | undefined, limit: number) {
  const condition = before === undefined ? empty : sql`where p.version < ${before}`;
  return (await db.rows<PolicyVersion>(versions(condition, limit))).map(withDefaults);
}

/** The first version's row stands for them all. Read the latest in a later statement. */
export const lockPolicy = (tx: Transaction) =>
  tx.run(sql`select from policies where version = 1 for no key update`);

export const addPolicyVersion = (tx: Transaction, policy: Policy, author: string, now: Date) =>
  tx.run(sql`
    insert into policies (version, policy, author, created_at)
    select max(version) + 1, ${json(policy)}, ${author}, ${now} from policies`);
