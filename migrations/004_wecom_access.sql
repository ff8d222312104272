-- What all processes share so that WeCom sees one well-behaved client.

-- A row holds a token, or WeCom's refusal to give one, or neither while some process is asking.
create table wecom_tokens (
  -- A hash of the address, corp and secret, so that a mended secret inherits no refusal.
  credential  text primary key,
  token       text,
  errcode     int,
  valid_until timestamptz not null
);

-- Unlogged, since every call writes here and a crash costs only one extra burst.
create unlogged table wecom_rate_limits (
  endpoint text primary key,
  -- A call may go once this has passed. The further back it lies, the more calls are saved up.
  free_at  timestamptz not null
);
