/** What the product has stored, read with the campaign's own queries so that it does not mark its own work. */
import sql from 'sql-template-tag';
import type { Problem } from '../src/domain/transfer.js';
import type { Campaign } from './campaign.js';

export interface Stored {
  id: number;
  subject: string;
  kind: 'customer' | 'group';
  giver: string;
  receiver: string | null;
  /** Everybody who was named or reserved. */
  receivers: string[];
  state: string;
  waitingFor: string | null;
  problem: Problem | null;
  /** Why it was `manual`, each time that it was. */
  manualFor: Problem[];
  child: string;
  batchWorkflowId: string;
}

export const storedTransfers = ({ cluster }: Campaign) =>
  cluster.db.rows<Stored>(sql`
    select t.id, coalesce(customer_id, group_id) as subject, giver.userid as giver, receiver.userid as receiver,
           case when group_id is null then 'customer' else 'group' end as kind,
           array(select userid from members where id = t.named_receiver_id
                     or id in (select receiver_id from attempts where transfer_id = t.id)) as receivers,
           state, waiting_for, problem, child, b.workflow_id as batch_workflow_id,
           (select coalesce(jsonb_agg(problem), '[]') from transfer_steps
             where transfer_id = t.id and state = 'manual') as manual_for
      from transfers t join batches b on b.id = t.batch_id join members giver on giver.id = t.giver_id
      left join members receiver on receiver.id = t.receiver_id`);

export const isOpen = ({ state }: Stored) => state !== 'completed' && state !== 'cancelled';

/** Changes whenever the product gets something done. */
export const progressMark = async ({ cluster }: Campaign) =>
  JSON.stringify(
    await cluster.db.one(sql`
      select (select count(*) from transfer_steps where problem is null) as steps,
             (select count(*) from feed) as feed,
             (select count(*) from transfers where child = 'started') as children,
             (select count(*) from outbox where target = 'transfer') / 20 as signals`),
  );

export const storedEventIds = ({ cluster }: Campaign) =>
  cluster.db.column<string>(sql`select source || ' ' || event_id from inbox`);

export const eventsNeverLookedAt = ({ cluster }: Campaign) =>
  cluster.db.column<string>(sql`
    select coalesce(cue->>'customer', cue->>'group', cue->>'member', cue->>'type') from inbox
     where processed_at is null and not_before = received_at`);

export const requestedBatches = ({ cluster }: Campaign) =>
  cluster.db.column<number>(sql`select id from batches where route = 'on_job'`);

/** `isLive`: WeCom may still carry something out. */
export const giversWithOpenWork = ({ cluster }: Campaign) =>
  cluster.db.rows<{ giver: string; isLive: boolean }>(sql`
    select giver.userid as giver, bool_or(a.ended_at is null) as is_live
      from pairs p join attempts a on a.pair_id = p.id join transfers t on t.id = a.transfer_id
      join members giver on giver.id = p.giver_id
     where t.closed_at is null group by 1`);

/** The campaign's only write. It stands for the 48 hours that a separate process cannot be made to skip. */
export const bringDeadlinesForward = ({ cluster }: Campaign, ids: number[]) =>
  cluster.db.run(sql`
    update transfers set deadline = now() where id = any(${ids}::bigint[]) and state = 'initiated' and deadline > now()`);

export const timelineOf = ({ cluster }: Campaign, subject: string) =>
  cluster.db.rows<{ at: Date; what: string }>(sql`
    with own as (select * from transfers where ${subject} in (customer_id, group_id))
    select s.occurred_at as at,
           concat_ws(' ', 'transfer', t.id, 'from', giver.userid, 'is', s.state, 'to ' || m.userid, s.problem) as what
      from own t join transfer_steps s on s.transfer_id = t.id join members giver on giver.id = t.giver_id
      left join members m on m.id = s.receiver_id
    union all
    select occurred_at, concat_ws(' ', 'feed:', type, 'from ' || giver.userid, 'to ' || m.userid)
      from feed left join members giver on giver.id = from_id left join members m on m.id = to_id
     where ${subject} in (customer_id, group_id)
    union all
    select opened_at, concat_ws(' ', 'review:', kind, resolution) from reviews where ${subject} in (customer_id, group_id)
    union all
    select now(), concat_ws(' ', 'transfer', id, 'stands', state, waiting_for, 'with its child', child) from own
     where closed_at is null
    union all
    select now(), 'the owner is ' || userid from members
     where id in (select member_id from relations where customer_id = ${subject}
                  union select owner_id from groups where id = ${subject})`);
