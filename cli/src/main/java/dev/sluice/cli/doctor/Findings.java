package dev.sluice.cli.doctor;

import dev.sluice.cli.terminal.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.LongSupplier;

/** What the checks of one store found. */
final class Findings {
  private static final long SKEW_MILLIS = 500;

  enum Verdict {
    OK,
    /** Sluice keeps its guarantees, but is slower to recover or harder to watch. */
    WARN,
    /** Sluice cannot run, or could lose what it has acknowledged. */
    FAIL;

    String word() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** The advice is empty when all is well. */
  record Finding(String store, String check, Verdict verdict, String found, String advice) {}

  private final String store;
  private final List<Finding> all = new ArrayList<>();

  Findings(String store) {
    this.store = store;
  }

  void require(String check, boolean met, String found, String advice) {
    add(check, met ? Verdict.OK : Verdict.FAIL, found, advice);
  }

  void prefer(String check, boolean met, String found, String advice) {
    add(check, met ? Verdict.OK : Verdict.WARN, found, advice);
  }

  /** Compares a server's clock, in epoch milliseconds, with this machine's. */
  void clock(LongSupplier serverTime) {
    long before = System.currentTimeMillis();
    long time = serverTime.getAsLong();
    long after = System.currentTimeMillis();
    long skew = Math.max(0, Math.max(before - time, time - after));
    prefer(
        "clock",
        skew < SKEW_MILLIS,
        Table.number(skew) + " ms from this machine's",
        "Run NTP on every host: sales open by Redis's clock, and holds expire by PostgreSQL's.");
  }

  private void add(String check, Verdict verdict, String found, String advice) {
    all.add(new Finding(store, check, verdict, found, verdict == Verdict.OK ? "" : advice));
  }

  List<Finding> all() {
    return all;
  }
}
