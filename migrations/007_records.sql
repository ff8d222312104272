-- The customer's record, its search, and the views that reports read.

create table follow_ups (
  id          bigint generated always as identity primary key,
  customer_id text collate "C" not null references customers,
  text        text not null,
  -- Null when a program wrote it and named nobody.
  author_id   int references members,
  recorded_by text not null,
  created_at  timestamptz not null
);
create index follow_ups_customer on follow_ups (customer_id, id);
-- `author_id` is left out: it follows the member when a change of userid merges two rows of theirs.
create trigger follow_ups_append_only
  before update of id, customer_id, text, recorded_by, created_at or truncate on follow_ups
  for each statement execute function refuse_change();

create function is_erased(customer text) returns boolean language sql stable
  return exists (select from customers where id = customer and erased_at is not null);
create trigger follow_ups_kept_until_erasure before delete on follow_ups
  for each row when (not is_erased(old.customer_id)) execute function refuse_change();

-- Single characters, because a trigram index cannot serve a Chinese name of one or two.
create index customers_search on customers
  using gin (string_to_array(lower(coalesce(name, '') || ' ' || coalesce(remark, '')), null));
create index customers_tags on customers using gin (tag_ids);
create index customers_region on customers (lower(region)) where region is not null;
create index customers_industry on customers (lower(industry)) where industry is not null;
create index customers_language on customers (lower(language)) where language is not null;
create index customers_tier on customers (lower(tier)) where tier is not null;
create index customers_external_id on customers (external_id) where external_id is not null;
create index customers_unionid on customers (unionid) where unionid is not null;

-- The planner takes no statistics from a partial index.
create statistics customers_attributes
  on (lower(region)), (lower(industry)), (lower(language)), (lower(tier)) from customers;

-- A view over a join cannot be written through.
create schema reports;

create view reports.customer_owners as
select c.id as customer_id, c.name as customer_name, c.unionid, c.external_id,
       m.userid as owner, m.name as owner_name, m.status as owner_status,
       m.departments[1] as owner_department_id, r.since as owner_since, r.left_at as customer_left_at
  from relations r
  join customers c on c.id = r.customer_id
  join members m on m.id = r.member_id;

create view reports.group_owners as
select g.id as group_id, g.name as group_name,
       m.userid as owner, m.name as owner_name, m.status as owner_status,
       m.departments[1] as owner_department_id, g.since as owner_since
  from groups g
  join members m on m.id = g.owner_id
 where g.dismissed_at is null;
