-- Run once, at PostgreSQL's first start. Handover and Temporal cannot read each other's data.
\getenv handover_password HANDOVER_DB_PASSWORD
\getenv temporal_password TEMPORAL_DB_PASSWORD

create role handover login password :'handover_password';
create database handover owner handover;

create role temporal login password :'temporal_password';
create database temporal owner temporal;
create database temporal_visibility owner temporal;

revoke connect on database handover, temporal, temporal_visibility from public;
