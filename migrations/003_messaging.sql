-- What comes in, what goes out, and who did what.

create table inbox (
  id           bigint generated always as identity primary key,
  source       text not null,
  event_id     text not null,
  cue          jsonb not null,
  lane         smallint not null default 0,
  occurred_at  timestamptz not null,
  received_at  timestamptz not null,
  -- An event whose read failed, or whose proof lags, is looked at again.
  not_before   timestamptz not null,
  processed_at timestamptz,
  unique (source, event_id)
);
create index inbox_waiting on inbox (lane, not_before) where processed_at is null;
create index inbox_received on inbox (source, received_at);

-- A row, committed with the state, means only "wake this workflow".
create table outbox (
  id           bigint generated always as identity primary key,
  target       text not null,
  subject_id   bigint not null,
  created_at   timestamptz not null default now(),
  available_at timestamptz not null default now()
) with (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 2000);
-- Children's wake-ups can be tens of thousands. All others together are few.
create index outbox_children on outbox (available_at) where target = 'transfer';
create index outbox_others on outbox (available_at) where target <> 'transfer';

-- Its row lock is taken last and held to the commit, so feed ids become visible in order.
create table feed_counter (
  singleton boolean primary key default true check (singleton),
  last_id   bigint not null default 0
);
insert into feed_counter default values;

create table feed (
  id          bigint primary key,
  type        text not null,
  occurred_at timestamptz not null,
  customer_id text collate "C",
  group_id    text collate "C",
  from_id     int,
  to_id       int,
  batch_id    bigint,
  transfer_id bigint,
  detail      jsonb
);
create index feed_customer on feed (customer_id) where customer_id is not null;

create table webhooks (
  id              int generated always as identity primary key,
  url             text not null,
  secret          text not null,
  -- Empty means every type.
  types           text[] not null default '{}',
  enabled         boolean not null default true,
  -- The feed id up to which all is delivered.
  delivered_to    bigint not null,
  failures        int not null default 0,
  last_failure    text,
  last_attempt_at timestamptz,
  created_at      timestamptz not null
);

create table notices (
  id         bigint generated always as identity primary key,
  kind       text not null,
  batch_id   bigint not null references batches on delete cascade,
  member_id  int references members,
  created_at timestamptz not null,
  settled_at timestamptz,
  outcome    text
);
create unique index one_digest on notices (batch_id, member_id) where kind = 'digest';
create unique index one_unsent_notice on notices (kind, batch_id) where kind <> 'digest' and settled_at is null;
create index notices_unsent on notices (id) where settled_at is null;
create index notices_batch on notices (batch_id);

create table audit (
  id          bigint generated always as identity primary key,
  occurred_at timestamptz not null,
  actor       text not null,
  action      text not null,
  -- Such as `batch:12`, `transfer:345` or `member:zhangsan`.
  subject     text,
  detail      jsonb not null default '{}'
);
create index audit_subject on audit (subject, id);
create trigger audit_append_only before update or delete or truncate on audit
  for each statement execute function refuse_change();

create table idempotency_keys (
  actor       text not null,
  key         text not null,
  fingerprint text not null,
  created_id  bigint,
  created_at  timestamptz not null default now(),
  primary key (actor, key)
);
create index idempotency_keys_created on idempotency_keys (created_at);

-- The one batch that may start children in bulk, and until when if it does not hand the turn on.
create table children_turn (
  singleton boolean primary key default true check (singleton),
  batch_id  bigint,
  ends_at   timestamptz not null default 'epoch'
);
insert into children_turn default values;
