-- Indexes for the lists of the API, which page by id, and for the overview.

create index transfers_state on transfers (state, id);
create index transfers_giver on transfers (giver_id, id);
-- Lists show a named receiver before anything is reserved for them.
create index transfers_addressee on transfers (coalesce(receiver_id, named_receiver_id), id);
create index transfers_closed on transfers (closed_at) where closed_at is not null;
create index reviews_manual on reviews (opened_at) where kind = 'manual_transfer';
