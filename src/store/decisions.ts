/** A decision's evidence grows with customers plus members: the members' facts are stored once. */
import sql from 'sql-template-tag';
import type { Assignment, Situation } from '../domain/decision.js';
import { json, type Queryable, type Transaction } from './database.js';
import { noteNewRows } from './statistics.js';

export interface DecisionRecord {
  batchId: number;
  policyVersion: number;
  situation: Situation;
  /** In the order decided. */
  decided: { transferId: number; assignment: Assignment }[];
  /** For those that were put up for claiming. */
  claimUntil: Date;
}

/** Stores the evidence, gives each transfer its target, and reserves the receivers' capacity. */
export async function recordDecision(tx: Transaction, record: DecisionRecord, now: Date): Promise<void> {
  const { batchId, policyVersion, situation, decided, claimUntil } = record;
  const receivers = decided.map(({ assignment }) => assignment.receiverId);
  await tx.run(sql`
    with decision as (
      insert into decisions (batch_id, policy_version, situation, receivers, decided_at)
      values (${batchId}, ${policyVersion}, ${json(situation)}, ${receivers}, ${now}) returning id
    ), given as materialized (
      select (item->>'transferId')::bigint as id, position::int - 1 as position, item->'assignment' as assignment,
             (item->'assignment'->>'receiverId')::int as receiver_id, item->'assignment'->'basis'->>'by' as how
        from jsonb_array_elements(${json(decided)}::jsonb) with ordinality as items (item, position)
    ), evidence as (
      insert into decided (transfer_id, decision_id, position, assignment)
      select given.id, decision.id, position, assignment from given, decision
      on conflict (transfer_id) do update
        set decision_id = excluded.decision_id, position = excluded.position, assignment = excluded.assignment
    ), reservations as (
      insert into attempts (transfer_id, number, receiver_id, kind, claimed, reserved_at)
      select id, 1 + (select count(*) from attempts where transfer_id = given.id), receiver_id, ${situation.kind},
             how = 'claimed', ${now}
        from given where receiver_id is not null
    ), steps as (
      insert into transfer_steps (transfer_id, state, receiver_id, occurred_at)
      select id, 'pending', receiver_id, ${now} from given where how <> 'blocked'
    )
    update transfers t
       set receiver_id = given.receiver_id, basis = assignment->'basis', problem = null,
           waiting_for = case when how in ('pool', 'offer') then 'claim' end,
           pooled_at = case when how = 'pool' then ${now}::timestamptz end,
           claim_until = case when how = 'offer' then ${claimUntil} else claim_until end
      from given where t.id = given.id`);
  await noteNewRows(tx, 'attempts', decided.length);
}

export const findEvidence = (db: Queryable, transferId: number) =>
  db.first<{ situation: Situation; assignment: Assignment; earlierReceivers: (number | null)[] }>(sql`
    select situation, assignment, receivers[1:position] as earlier_receivers
      from decided join decisions on decisions.id = decided.decision_id where transfer_id = ${transferId}`);
