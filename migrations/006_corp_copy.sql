-- Reconciliations with their checkpoints, and what keeps the copy of the corp true between them.

-- The customer was new to the corp when they added this member, and has stayed since.
alter table relations add column arrived_new boolean not null default false;
-- When `customer.lost` was published; null again once they have an owner.
alter table customers add column lost_at timestamptz;

create table reconciliations (
  id             bigint generated always as identity primary key,
  first_copy     boolean not null,
  status         text not null default 'running' check (status in ('running', 'completed', 'failed')),
  stage          text not null default 'directory' check (stage in ('directory', 'listing', 'checking', 'done')),
  -- Null until a workflow has taken it up.
  workflow_id    text,
  started_by     text not null,
  started_at     timestamptz not null,
  deadline       timestamptz not null,
  finished_at    timestamptz,
  failure        text,

  members        int not null default 0,
  members_read   int not null default 0,
  relations      int not null default 0,
  groups         int not null default 0,
  differences    int not null default 0,
  -- Members, customers and groups of which WeCom would not tell.
  unread         int not null default 0,
  constraint finished_unless_running check ((status = 'running') = (finished_at is null))
);
create unique index one_running_reconciliation on reconciliations (status) where status = 'running';

-- The checkpoint. A row is a list that is still to be read, of up to 100 members' customers or groups.
create table reconciliation_lists (
  id                bigint generated always as identity primary key,
  reconciliation_id bigint not null references reconciliations on delete cascade,
  kind              text not null check (kind in ('customer', 'group')),
  member_ids        int[] not null,
  -- Those of them whom WeCom left out of a page.
  unread_ids        int[] not null default '{}',
  cursor            text,
  rows_read         int not null default 0,
  -- Grows with every write, so that of two workers on one list only one counts.
  version           int not null default 0,
  failures          int not null default 0
);

-- The customers seen so far in a list. Arrays, since a row per relation would double the cost of a scan.
create table reconciliation_sightings (
  list_id      bigint not null references reconciliation_lists on delete cascade,
  member_ids   int[] not null,
  customer_ids text[] not null
);
create index reconciliation_sightings_list on reconciliation_sightings (list_id);

-- What is still to be read one by one: every group, and each customer on whom the lists and we disagree.
create table reconciliation_checks (
  reconciliation_id bigint not null references reconciliations on delete cascade,
  kind              text not null check (kind in ('customer', 'group')),
  subject           text collate "C" not null,
  failures          int not null default 0,
  primary key (reconciliation_id, kind, subject)
);

create index reviews_member on reviews (member_id, id);

-- Hands all that refers to one row of a member to another row of the same member, and deletes the first.
create function merge_member(duplicate int, kept int) returns void language plpgsql as $$
declare
  reference record;
begin
  -- Inserted and deleted, because the count of holdings follows no update.
  insert into relations (customer_id, member_id, since, tag_ids, left_at, arrived_new)
  select customer_id, kept, since, tag_ids, left_at, arrived_new from relations where member_id = duplicate
  on conflict do nothing;
  delete from relations where member_id = duplicate;

  -- These may exist for both rows, and must be unique.
  delete from notices n
   where member_id = duplicate
     and exists (select from notices where member_id = kept and (batch_id, kind) = (n.batch_id, n.kind));
  for reference in
    select a.id as old_id, b.id as new_id from pairs a join pairs b on a.route = b.route
     where (a.receiver_id, b.receiver_id, a.giver_id) = (duplicate, kept, b.giver_id)
        or (a.giver_id, b.giver_id, a.receiver_id) = (duplicate, kept, b.receiver_id)
  loop
    update attempts set pair_id = reference.new_id where pair_id = reference.old_id;
    delete from pairs where id = reference.old_id;
  end loop;
  insert into outbox (target, subject_id) values ('confirmation', kept);

  for reference in
    select conrelid::regclass as source, attname from pg_constraint
      join pg_attribute on attrelid = conrelid and attnum = conkey[1]
     where contype = 'f' and confrelid = 'members'::regclass
  loop
    execute format('update %s set %2$I = $1 where %2$I = $2', reference.source, reference.attname)
      using kept, duplicate;
  end loop;
  update feed set from_id = kept where from_id = duplicate;
  update feed set to_id = kept where to_id = duplicate;
  update groups set member_ids = array_replace(member_ids, duplicate, kept) where duplicate = any(member_ids);
  delete from members where id = duplicate;
end $$;
