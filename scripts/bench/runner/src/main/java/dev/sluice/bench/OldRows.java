package dev.sluice.bench;

final class OldRows {
  static void store(Sluice sluice, Stores stores, int rows) throws Exception {}
}
