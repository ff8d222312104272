/** Every place that holds something personal about a customer. Ids, and who owned whom, stay. */
import sql from 'sql-template-tag';
import { json, type Transaction } from './database.js';

const NO_FACTS = { tags: [], region: null, industry: null, language: null, tier: null, company: null };

export async function erasePersonalData(tx: Transaction, id: string, now: Date): Promise<void> {
  const transfers = sql`select id from transfers where customer_id = ${id}`;
  const statements = [
    // First, because the schema lets only an erased customer's follow-ups go.
    sql`update customers
           set name = null, unionid = null, remark = null, description = null, corp_name = null,
               tag_ids = '{}', add_way = null, source_state = null, region = null, industry = null,
               language = null, tier = null, company = null, external_id = null,
               erased_at = coalesce(erased_at, ${now})
         where id = ${id}`,
    sql`delete from follow_ups where customer_id = ${id}`,
    sql`update relations set tag_ids = '{}' where customer_id = ${id}`,
    sql`update decided
           set assignment = jsonb_set(assignment, '{subject}', (assignment->'subject') || ${json(NO_FACTS)}::jsonb)
         where transfer_id in (${transfers})`,
    // What was written for a hand-over of this customer alone is about them.
    sql`update batches b set note = null, message = null
         where id in (select batch_id from transfers where customer_id = ${id})
           and not exists (select from transfers where batch_id = b.id and customer_id <> ${id})`,
    sql`update reviews set note = null
         where note is not null and (customer_id = ${id} or transfer_id in (${transfers}))`,
    sql`update feed set detail = detail - 'welcomeCode' - 'state' where customer_id = ${id}`,
    sql`update inbox set cue = cue - 'welcomeCode' - 'state' where cue->>'customer' = ${id}`,
  ];
  for (const statement of statements) await tx.run(statement);
}
