package dev.sluice.reconciler;

import dev.sluice.common.model.Bounds;
import dev.sluice.common.model.Entry;
import dev.sluice.common.model.Head;
import dev.sluice.common.model.Lane;
import dev.sluice.common.runtime.Async;
import dev.sluice.ledger.LaneRow;
import dev.sluice.reserver.Inspection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Looks at the gates twice a second, and starts whatever repair each needs. */
final class Watch {
  static final Duration PAUSE = Duration.ofMillis(500);

  /** With more lanes than this, a quiet one is looked at once a round. */
  private static final int FEW_LANES = 128;

  private static final int PASSES_A_ROUND = 16;

  private final Stores stores;
  private final Rebuild rebuild;
  private final Repairs repairs;
  private final CatalogKeeper catalog;
  private Map<Long, Seen> last = Map.of();
  private long passes;
  private volatile int closed;
  private volatile List<Lane> withClaims = List.of();

  /** A lane when it was last looked at. */
  private record Seen(LaneRow ledger, Inspection gate) {
    boolean quiet() {
      return gate.open()
          && ledger.head().equals(gate.head())
          && gate.claims() == 0
          && !gate.withholding();
    }
  }

  Watch(Stores stores, Rebuild rebuild, Repairs repairs) {
    this.stores = stores;
    this.rebuild = rebuild;
    this.repairs = repairs;
    catalog = new CatalogKeeper(stores);
    stores.metrics().gauge("closed_gates", () -> closed);
  }

  /** The open lanes that had pending claims. Any thread may ask. */
  List<Lane> withClaims() {
    return withClaims;
  }

  void pass(boolean leading) {
    if (leading) {
      look();
    } else {
      last = Map.of();
      closed = 0;
      withClaims = List.of();
    }
  }

  /** Trouble with the catalog's node, or with one lane's, does not keep it from the others. */
  private void look() {
    passes++;
    List<RuntimeException> failures = new ArrayList<>();
    boolean everyLane = closed > 0;
    try {
      everyLane |= syncCatalog();
    } catch (RuntimeException e) {
      failures.add(e);
    }
    List<LaneRow> lanes = stores.ledger().liveLanes();
    Map<Long, Seen> now = new HashMap<>();
    Map<LaneRow, CompletableFuture<Inspection>> asked = new HashMap<>();
    for (LaneRow lane : lanes) {
      Seen before = last.get(lane.id());
      if (everyLane || lanes.size() <= FEW_LANES || before == null || due(lane, before)) {
        asked.put(lane, stores.redis().gate(lane.id()).upkeep().inspect());
      } else {
        now.put(lane.id(), before);
      }
    }
    List<Seen> fresh = new ArrayList<>();
    asked.forEach(
        (lane, answer) -> {
          try {
            fresh.add(new Seen(lane, Async.join(answer)));
          } catch (RuntimeException e) {
            failures.add(e);
          }
        });
    Set<Long> ahead = aheadOfTheLedger(fresh);
    for (Seen seen : fresh) {
      long lane = seen.ledger().id();
      now.put(lane, seen);
      judge(seen, last.get(lane), ahead.contains(lane));
    }
    last = now;
    closed = lanes.size() - (int) now.values().stream().filter(seen -> seen.gate().open()).count();
    withClaims =
        now.values().stream()
            .filter(seen -> seen.gate().open() && seen.gate().claims() > 0)
            .map(seen -> seen.ledger().lane())
            .toList();
    if (!failures.isEmpty()) {
      throw failures.get(0);
    }
  }

  private boolean syncCatalog() {
    boolean lost = catalog.sync();
    if (passes % PASSES_A_ROUND == 0) {
      List<String> faults = catalog.faults();
      if (!faults.isEmpty()) {
        catalog.mend(faults);
      }
    }
    return lost;
  }

  private boolean due(LaneRow lane, Seen before) {
    return !before.quiet()
        || !lane.head().equals(before.ledger().head())
        || (lane.id() / Bounds.LANES + passes) % PASSES_A_ROUND == 0;
  }

  /** While a lane is selling, its gate and its row are seldom read at one version. */
  private Set<Long> aheadOfTheLedger(List<Seen> lanes) {
    Map<Long, Head> elsewhere = new HashMap<>();
    for (Seen seen : lanes) {
      Head head = seen.gate().head();
      if (head != null && !head.equals(seen.ledger().head())) {
        elsewhere.put(seen.ledger().id(), head);
      }
    }
    return stores.journal().lacking(elsewhere);
  }

  private void judge(Seen seen, @Nullable Seen before, boolean ahead) {
    long lane = seen.ledger().id();
    Inspection gate = seen.gate();
    Head head = gate.head();
    if (gate.state() == Inspection.State.BUILDING) {
      return;
    }
    if (!gate.open() || head == null) {
      repairs.start(lane, () -> rebuild.run(lane, gate, "gate_closed"));
    } else if (ahead) {
      repairs.start(lane, () -> rebuild.run(lane, gate, "gate_ahead"));
    } else if (before != null && head.version() < before.ledger().head().version()) {
      repairs.start(lane, () -> stores.follower(lane).catchUp());
    } else if (before != null
        && gate.withholding()
        && before.gate().withholding()
        && head.equals(before.gate().head())) {
      repairs.start(lane, () -> release(lane));
    }
  }

  /** Whoever withheld the units has died. Any entry frees them. */
  private void release(long lane) {
    stores.deliver(
        stores
            .ledger()
            .post(
                List.of(lane),
                Entry.Cause.RELEASE,
                Reconciler.ACTOR,
                posting -> posting.book(lane).touch()));
  }
}
