-- The local copy of the corp, and what the installation knows of itself.

create table installation (
  singleton    boolean primary key default true check (singleton),
  corp_id      text,
  installed_at timestamptz not null default now(),
  copied_at    timestamptz,
  paused_at    timestamptz,
  paused_by    text,
  -- A fault in the WeCom set-up: { endpoint, errcode, since }. It pauses sending until it is mended.
  fault        jsonb,
  watched_at   timestamptz
);
insert into installation default values;

create table policies (
  version    int primary key,
  policy     jsonb not null,
  author     text not null,
  created_at timestamptz not null
);
insert into policies values (1, '{}', 'system', now());

create table departments (
  id        int primary key,
  parent_id int,
  name      text
);

create table members (
  id                   int generated always as identity primary key,
  userid               text not null,
  name                 text not null,
  status               text not null
    check (status in ('active', 'disabled', 'not_activated', 'quit', 'missing', 'departed')),
  status_since         timestamptz not null,
  -- When WeCom was asked. An older answer never overwrites a newer one.
  read_at              timestamptz not null,
  departments          int[] not null default '{}',
  leads                int[] not null default '{}',
  direct_leader        text,
  can_serve            boolean not null default false,

  accepting            boolean not null default true,
  regions              text[] not null default '{}',
  industries           text[] not null default '{}',
  languages            text[] not null default '{}',
  tiers                text[] not null default '{}',
  leave                jsonb not null default '[]',
  weight               double precision not null default 1 check (weight > 0),
  close_rate           double precision check (close_rate between 0 and 1),
  caps                 jsonb not null default '{}',
  supervisor_id        int references members,
  role                 text check (role in ('admin', 'manager', 'member')),

  reported_departed_at timestamptz,
  suspended_until      timestamptz,
  suspended_for        text,
  holding              int not null default 0,
  active_chats         double precision,
  active_chats_at      timestamptz,
  rotation             double precision not null default 0,

  -- Pacing, and the lease that allows one transfer call at a time per member.
  last_gave_at         timestamptz,
  last_received_at     timestamptz,
  busy_until           timestamptz
);
create unique index members_userid on members (lower(userid));

create table tags (
  id         text primary key,
  name       text not null,
  group_name text not null
);

-- Tags, attributes and the first source hang on the customer, where no transfer can touch them.
create table customers (
  id           text collate "C" primary key,
  -- Null until WeCom lets us read it: a leaver's customer may never have been copied.
  name         text,
  unionid      text,
  remark       text,
  description  text,
  -- The company as WeCom has it. `company` is the one that a person set.
  corp_name    text,
  tag_ids      text[] not null default '{}',
  add_way      int,
  source_state text,
  first_added_at timestamptz,

  region       text,
  industry     text,
  language     text,
  tier         text,
  company      text,
  external_id  text,
  erased_at    timestamptz
);
create index customers_company on customers (coalesce(company, corp_name))
  where coalesce(company, corp_name) is not null;

-- A row says that the member owns the customer. The transfer target is on the open transfer, out of
-- reach of whatever reads owners.
create table relations (
  customer_id text collate "C" not null references customers,
  member_id   int not null references members,
  -- When we recorded it.
  since       timestamptz not null,
  -- The tags last seen on this relation, to tell a tag that was removed from one that was never there.
  tag_ids     text[] not null default '{}',
  -- When the customer deleted the member. WeCom keeps such a relation.
  left_at     timestamptz,
  primary key (customer_id, member_id)
);
create index relations_member on relations (member_id, customer_id);

create function count_holdings() returns trigger language plpgsql as $$
begin
  update members
     set holding = holding + case tg_op when 'INSERT' then changed.total else -changed.total end
    from (select member_id, count(*) as total from changed_rows group by 1) changed
   where members.id = changed.member_id;
  return null;
end $$;
create trigger relations_added after insert on relations
  referencing new table as changed_rows for each statement execute function count_holdings();
create trigger relations_removed after delete on relations
  referencing old table as changed_rows for each statement execute function count_holdings();

create table groups (
  id           text collate "C" primary key,
  name         text,
  owner_id     int not null references members,
  -- When we recorded this owner.
  since        timestamptz not null,
  member_ids   int[] not null default '{}',
  customer_ids text[] collate "C" not null default '{}',
  dismissed_at timestamptz
);
create index groups_owner on groups (owner_id, id) where dismissed_at is null;

create function refuse_change() returns trigger language plpgsql as $$
begin
  raise exception '% is append-only', tg_table_name;
end $$;

-- Every change of owner since the first copy.
create table owner_changes (
  id          bigint generated always as identity primary key,
  customer_id text collate "C" references customers,
  group_id    text collate "C" references groups,
  from_id     int references members,
  to_id       int references members,
  cause       text not null check (cause in ('transfer', 'wecom', 'review')),
  transfer_id bigint,
  occurred_at timestamptz not null
);
create index owner_changes_customer on owner_changes (customer_id, id);
create index owner_changes_group on owner_changes (group_id, id) where group_id is not null;
