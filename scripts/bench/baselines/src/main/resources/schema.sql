CREATE SCHEMA baseline;

CREATE TABLE baseline.sales (
  sale text PRIMARY KEY,
  limit_per_buyer int NOT NULL
);

CREATE TABLE baseline.items (
  sale text,
  sku text,
  stock int NOT NULL,
  available int NOT NULL CHECK (available >= 0),
  PRIMARY KEY (sale, sku)
);

CREATE TABLE baseline.orders (
  sale text,
  buyer text,
  idempotency_key text,
  sku text,
  quantity int NOT NULL,
  created_at timestamptz NOT NULL DEFAULT now(),
  PRIMARY KEY (sale, buyer, idempotency_key, sku)
);

-- The names under which the benchmark checks any contender's books.
CREATE VIEW baseline.item_stock AS TABLE baseline.items;
CREATE VIEW baseline.reservation_lines AS TABLE baseline.orders;

-- Only for the profile without Redis.
CREATE TABLE baseline.buyers (
  sale text,
  buyer text,
  units int NOT NULL,
  PRIMARY KEY (sale, buyer)
);
