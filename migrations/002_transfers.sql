-- Batches, transfers, their attempts, and the evidence behind each decision.

create table batches (
  id            bigint generated always as identity primary key,
  kind          text not null check (kind in ('departure', 'in_service', 'groups')),
  route         text not null check (route in ('resigned', 'on_job')),
  giver_id      int not null references members,
  receiver_id   int references members,
  workflow_id   text not null,
  departed_at   timestamptz,
  gate          text check (gate in ('approval', 'consent')),
  gate_cause    text,
  answer_by     timestamptz,
  needs_consent boolean not null default false,
  start_at      timestamptz,
  send_at       timestamptz,
  first_sent_at timestamptz,
  message       text,
  note          text,
  skipped       jsonb not null default '[]',
  created_by    text not null,
  created_at    timestamptz not null,
  finished_at   timestamptz,
  constraint held_or_gated check ((gate is null) = (send_at is not null))
);
create unique index batches_one_per_departure on batches (giver_id, departed_at) where kind = 'departure';
create index batches_giver on batches (giver_id, id);
create index batches_departed on batches (departed_at) where departed_at is not null;
create index batches_open on batches (id) where finished_at is null;

-- What the decision module saw, once per decision. Each transfer keeps its own facts and its place in it.
create table decisions (
  id             bigint generated always as identity primary key,
  batch_id       bigint not null references batches,
  policy_version int not null references policies,
  situation      jsonb not null,
  -- Who got each subject, in the order decided.
  receivers      int[] not null,
  decided_at     timestamptz not null
);
create index decisions_batch on decisions (batch_id);

create table transfers (
  id                bigint generated always as identity primary key,
  batch_id          bigint not null references batches,
  giver_id          int not null references members,
  customer_id       text collate "C" references customers,
  group_id          text collate "C" references groups,
  route             text not null check (route in ('resigned', 'on_job')),
  state             text not null default 'pending'
    check (state in ('pending', 'initiated', 'retrying', 'manual', 'completed', 'cancelled')),
  version           int not null default 0,
  -- The transfer target while open; the new owner once completed.
  receiver_id       int references members,
  named_receiver_id int references members,
  override_caps     boolean not null default false,
  failed_receivers  int[] not null default '{}',
  attempts_spent    int not null default 0,
  basis             jsonb,
  problem           jsonb,

  -- A wait of this transfer's own. The waits of its batch are derived when it is read.
  waiting_for       text check (waiting_for in ('claim', 'daily_limit', 'other_transfer', 'slot')),
  not_before        timestamptz,
  -- When WeCom first put it off. It is not put off for ever.
  deferred_since    timestamptz,
  pooled_at         timestamptz,
  claim_until       timestamptz,
  deadline          timestamptz,

  child             text not null default 'none' check (child in ('none', 'wanted', 'started')),
  -- An event about either side was held back while the transfer was open.
  cued              boolean not null default false,
  created_at        timestamptz not null,
  closed_at         timestamptz,
  constraint one_subject check ((customer_id is null) <> (group_id is null)),
  constraint closed_when_final check ((state in ('completed', 'cancelled')) = (closed_at is not null)),
  constraint initiated_has_deadline check (state <> 'initiated' or deadline is not null)
) with (fillfactor = 70, autovacuum_analyze_scale_factor = 0, autovacuum_analyze_threshold = 1000);
create unique index one_open_transfer_per_relation on transfers (customer_id, giver_id) where closed_at is null;
create unique index one_open_transfer_per_group on transfers (group_id) where closed_at is null and group_id is not null;
create index transfers_batch on transfers (batch_id, id);
create index transfers_open on transfers (batch_id) where closed_at is null;
create index transfers_customer on transfers (customer_id, id);
create index transfers_group on transfers (group_id, id) where group_id is not null;
create index transfers_receiver on transfers (receiver_id, id) where receiver_id is not null;
create index transfers_wanting_child on transfers (batch_id) where child = 'wanted';
create index transfers_pool on transfers (id) where waiting_for = 'claim';

-- The latest decision about a transfer.
create table decided (
  transfer_id bigint primary key references transfers on delete cascade,
  decision_id bigint not null references decisions,
  position    int not null,
  assignment  jsonb not null
);

-- WeCom reports customer transfers by giver, receiver and route only.
create table pairs (
  id          int generated always as identity primary key,
  giver_id    int not null references members,
  receiver_id int not null references members,
  route       text not null,
  read_at     timestamptz,
  -- Reads that have failed in a row, and when the next is made.
  failures    int not null default 0,
  retry_at    timestamptz,
  unique (giver_id, receiver_id, route)
);

-- An attempt that has not ended is a reservation of its receiver's capacity.
create table attempts (
  id           bigint generated always as identity primary key,
  transfer_id  bigint not null references transfers on delete cascade,
  number       int not null,
  receiver_id  int not null references members,
  kind         text not null check (kind in ('customer', 'group')),
  -- Taken from the pool, or under `grab`, by the receiver.
  claimed      boolean not null default false,
  reserved_at  timestamptz not null,

  -- These are stored before the call, so `sent_at` means "sent, or possibly sent".
  route        text check (route in ('resigned', 'on_job')),
  pair_id      int references pairs,
  sent_at      timestamptz,
  called_at    timestamptz,
  -- What WeCom's results said of this customer and pair before this attempt.
  old_results  jsonb,

  accepted_at  timestamptz,
  -- What a repeated call was told. It counts only if the first call leaves no trace.
  late_answer  jsonb,
  resend       boolean not null default false,
  expected_at  timestamptz,
  cued_at      timestamptz,
  failure_cued boolean not null default false,

  ended_at     timestamptz,
  outcome      text check (outcome in ('completed', 'failed', 'released')),
  unique (transfer_id, number),
  constraint ended_with_outcome check ((ended_at is null) = (outcome is null))
) with (fillfactor = 70, autovacuum_analyze_scale_factor = 0, autovacuum_analyze_threshold = 1000);
create unique index one_open_attempt on attempts (transfer_id) where ended_at is null;
create index attempts_reserved on attempts (receiver_id) where ended_at is null;
create index attempts_sent on attempts (sent_at, receiver_id) where sent_at is not null;
create index attempts_pair on attempts (pair_id) where pair_id is not null and outcome is distinct from 'completed';
create index attempts_claimed on attempts (receiver_id, reserved_at) where claimed;

-- Each transfer's timeline.
create table transfer_steps (
  id          bigint generated always as identity primary key,
  transfer_id bigint not null references transfers on delete cascade,
  state       text not null,
  receiver_id int,
  problem     jsonb,
  occurred_at timestamptz not null
);
create index transfer_steps_transfer on transfer_steps (transfer_id, id);

create table reviews (
  id          bigint generated always as identity primary key,
  kind        text not null,
  -- Names what the item is about, so that it is filed once.
  key         text not null,
  transfer_id bigint references transfers on delete cascade,
  customer_id text collate "C" references customers,
  group_id    text collate "C" references groups,
  -- Whose item it is: the giver, the unavailable member, or the owner in question.
  member_id   int references members,
  evidence    jsonb not null default '{}',
  opened_at   timestamptz not null,
  closed_at   timestamptz,
  closed_by   text,
  -- The action that closed it, or `obsolete` when it stopped being true.
  resolution  text,
  note        text
);
create unique index one_open_review on reviews (key) where closed_at is null;
create index reviews_open on reviews (id) where closed_at is null;
create index reviews_key on reviews (key, id);
create index reviews_transfer on reviews (transfer_id) where transfer_id is not null;
