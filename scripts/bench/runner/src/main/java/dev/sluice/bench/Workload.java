package dev.sluice.bench;

/** The shape of the sales, and of the requests that are sent to them. */
enum Workload {
  HOT("One hot item", 1, 1, 1),
  TOKENS("Buyer tokens", 1, 1, 1),
  BASKETS("1,000 items, three-line baskets", 1, 1_000, 3),
  SALES("500 sales", 500, 1, 1),
  REFUSALS("Refusals", 1, 1, 1);

  final String title;
  final int sales;
  final int items;
  final int lines;

  Workload(String title, int sales, int items, int lines) {
    this.title = title;
    this.sales = sales;
    this.items = items;
    this.lines = lines;
  }

  /** Each item's stock: soon gone, or more than any round can buy. */
  int stock() {
    return this == REFUSALS ? 1_000 : 100_000_000;
  }
}
