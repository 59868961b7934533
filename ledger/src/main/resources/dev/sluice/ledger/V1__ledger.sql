-- Every time is a whole number of milliseconds. Outside the database, 0 stands for none.
create function at_millis(bigint) returns timestamptz language sql immutable parallel safe
  return to_timestamp(nullif($1, 0) / 1000::float8);
create function millis(timestamptz) returns bigint language sql stable parallel safe
  return coalesce(floor(date_part('epoch', $1) * 1000 + 0.25)::bigint, 0);

create table sales (
  key bigint primary key check (key % 64 = 0),
  id text collate "C" not null unique,
  salt bigint not null,
  -- An item's number is its place in this array, from 0.
  skus text[] not null,
  partitions integer[] not null,
  rehearsal boolean not null,
  -- A digest of the request that made the sale, to recognise a repeat of it.
  request text not null,
  starts_at timestamptz not null,
  ends_at timestamptz,
  paused boolean not null,
  allow_list boolean not null,
  list_id bigint not null,
  limit_per_buyer integer not null,
  item_limits integer[] not null,
  hold_seconds integer not null,
  max_hold_seconds integer not null,
  show_stock boolean not null,
  created_at timestamptz not null default now(),
  archived_at timestamptz
);

-- Whoever changes a lane's stock, reservations or journal holds this row's lock.
create table lanes (
  id bigint primary key,
  sale_key bigint not null references sales on delete cascade,
  partition integer not null,
  items integer not null,
  version bigint not null default 0,
  stamp bigint not null default 0,
  parity bigint not null default 0,
  -- Whether its gate has ever been open, and so may have let claims through.
  opened boolean not null default false,
  retired boolean not null default false,
  check (id - id % 64 = sale_key)
) with (fillfactor = 50);
create index on lanes (sale_key);
create index on lanes (partition) where not retired;

create table stock (
  lane bigint not null references lanes on delete cascade,
  item integer not null,
  stock integer not null,
  held integer not null,
  confirmed integer not null,
  -- The stock and a checksum of the row. Counters that were edited by hand are counted again.
  seal bigint not null,
  primary key (lane, item),
  constraint no_oversell check (held >= 0 and confirmed >= 0 and held::bigint + confirmed <= stock)
) with (fillfactor = 50);

-- No foreign key: checking one would cost more than the insert.
create table reservations (
  lane bigint not null,
  buyer_hash bigint not null,
  key_hash bigint not null,
  queued_at timestamptz not null,
  decided_at timestamptz not null,
  expires_at timestamptz,
  confirmed_at timestamptz,
  ended_at timestamptz,
  version integer not null,
  limit_per_buyer integer not null,
  hold_seconds integer not null,
  -- Three numbers a line: item, quantity, and the item's limit when the buyer asked.
  lines integer[] not null,
  status text not null,
  reason text,
  buyer text not null,
  reference text,
  payment_reference text,
  primary key (lane, buyer_hash, key_hash)
);
-- For listing by status. Live reservations are left out, so that purchases and confirms pay nothing.
create index reservations_dead on reservations (status, lane, buyer_hash, key_hash)
  where status not in ('held', 'confirmed');

-- The buyers to whom one journal entry gave one deadline. Expiry looks at them then, whether or not
-- they have paid, which costs less than an index with an entry for each hold.
create table deadlines (
  lane bigint not null,
  due timestamptz not null,
  version bigint not null,
  buyers bigint[] not null,
  primary key (lane, due, version)
);
-- Hashes do not compress, and ANALYZE would count each one for nothing.
alter table deadlines alter buyers set storage plain, alter buyers set statistics 0;

create table journal (
  lane bigint not null,
  version bigint not null,
  stamp bigint not null,
  previous_stamp bigint not null,
  at timestamptz not null,
  changes integer not null,
  published boolean not null default false,
  cause text not null,
  actor text not null,
  body bytea not null,
  primary key (lane, version)
);
alter table journal alter body set storage external;
create index journal_unpublished on journal (lane, version) where not published;

-- The publisher of a sale's events holds this row's lock.
create table outboxes (
  sale_key bigint primary key references sales on delete cascade,
  -- The items that events last called sold out.
  sold_out integer[] not null
);

create table positions (
  partition integer primary key,
  topic_id text not null,
  next_offset bigint not null,
  leader_epoch integer not null,
  generation integer not null
) with (fillfactor = 20);

create table stock_changes (
  sale_key bigint not null references sales on delete cascade,
  idempotency_key text not null,
  item integer not null,
  delta integer not null,
  primary key (sale_key, idempotency_key)
);

create table allow_lists (
  lane bigint primary key references lanes on delete cascade,
  -- Buyers' hashes, sorted, eight bytes each.
  hashes bytea not null
);
alter table allow_lists alter hashes set storage external;

create table audits (
  id bigint generated always as identity primary key,
  kind text not null,
  finished_at timestamptz not null default now(),
  report json not null
);
create index on audits (kind, id);

create view item_stock as
select s.id as sale, s.skus[k.item + 1] as sku, sum(k.stock) as stock,
       sum(k.stock - k.held - k.confirmed) as available,
       sum(k.held) as held, sum(k.confirmed) as confirmed
from sales s join lanes l on l.sale_key = s.key join stock k on k.lane = l.id
group by s.key, k.item;

create view reservation_lines as
select s.id as sale, r.lane,
       lpad(to_hex(r.buyer_hash), 16, '0') || lpad(to_hex(r.key_hash), 16, '0') as id,
       r.buyer, r.status, s.skus[r.lines[n] + 1] as sku, r.lines[n + 1] as quantity,
       r.reason, r.version, r.reference, r.payment_reference,
       r.queued_at, r.decided_at, r.expires_at, r.confirmed_at, r.ended_at
from sales s join lanes l on l.sale_key = s.key join reservations r on r.lane = l.id,
     generate_series(1, cardinality(r.lines), 3) n;
