import sql from 'sql-template-tag';
import { policySchema, type Policy } from '../domain/policy.js';
import type { Queryable } from './database.js';

export async function currentPolicyVersion(db: Queryable): Promise<{ version: number; policy: Policy }> {
  const { version, policy } = await db.one<{ version: number; policy: unknown }>(
    sql`select version, policy from policies order by version desc limit 1`,
  );
  // Parsing gives a policy that an earlier release saved the defaults of newer keys.
  return { version, policy: policySchema.parse(policy) };
}

export const currentPolicy = async (db: Queryable): Promise<Policy> =>
  (await currentPolicyVersion(db)).policy;
