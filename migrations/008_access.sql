-- Who may call, and how far webhooks and notices have got.

create table api_keys (
  id           int generated always as identity primary key,
  name         text not null,
  access       text not null check (access in ('read', 'write')),
  -- SHA-256. A key is 256 random bits, so a slow hash would add nothing.
  hash         bytea not null unique,
  -- The key's first characters, by which a person tells it from others.
  prefix       text not null,
  created_by   text not null,
  created_at   timestamptz not null,
  last_used_at timestamptz,
  revoked_at   timestamptz
);
create unique index one_live_key_per_name on api_keys (name) where revoked_at is null;

create table login_links (
  id         int generated always as identity primary key,
  hash       bytea not null unique,
  member_id  int references members,
  expires_at timestamptz not null
);

-- As connect-pg-simple wants it.
create table sessions (
  sid    text primary key,
  sess   json not null,
  expire timestamptz not null
);
create index sessions_expire on sessions (expire);

alter table installation
  add column cookie_secret text not null default (gen_random_uuid()::text || gen_random_uuid()::text);

-- WeCom lets a leaver's userid go to somebody new, who must not inherit their role.
create function clear_role() returns trigger language plpgsql as $$
begin
  new.role := null;
  return new;
end $$;
create trigger role_ends_with_employment before update of status on members
  for each row when (new.status in ('departed', 'quit') and new.status <> old.status) execute function clear_role();

create index audit_actor on audit (actor, id);
create index audit_action on audit (action, id);

alter table webhooks
  -- Grows with each change by a person, so that a delivery under way cannot overwrite a replay.
  add column revision        int not null default 0,
  add column last_failure_at timestamptz,
  add column retry_at        timestamptz;

alter table notices
  add column failures int not null default 0,
  add column retry_at timestamptz;
