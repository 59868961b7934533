package dev.sluice.cli.faults;

import static org.awaitility.Awaitility.await;

import com.google.common.base.Stopwatch;
import dev.sluice.cli.rehearse.Rehearsal;
import dev.sluice.common.queue.Marks;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * How long it took until every gate was open and each gateway had given verdicts.
 *
 * @param total from the end of a wave's last fault
 * @param afterBacklog from when the ledger had read what was logged by then, which G5 bounds
 */
record Recovery(Duration total, Duration afterBacklog) {
  static final Duration BOUND = Duration.ofSeconds(15);

  static Recovery after(List<Fault> wave, Rig rig, List<Rehearsal> sales) {
    Stopwatch total = Stopwatch.createStarted();
    rig.processes().forEach(RoleProcess::awaitReady);
    if (wave.stream().anyMatch(fault -> fault.is(Fault.Trait.NEEDS_AUDIT))) {
      for (Rehearsal sale : sales) {
        persist("an audit finds nothing more", () -> rig.audit(sale, false).isEmpty());
      }
    }
    Marks marks = rig.venue().stores().marks();
    Set<Integer> behind = IntStream.range(0, Rig.PARTITIONS).boxed().collect(Collectors.toSet());
    persist(
        "the backlog drains after " + wave,
        () -> {
          behind.removeAll(marks.advance(behind).decided().keySet());
          return behind.isEmpty();
        });

    Stopwatch afterBacklog = Stopwatch.createStarted();
    CompletableFuture<?> verdicts = sales.get(0).crowd().probe(32, false);
    Waiting.until("new buyers get verdicts after " + wave, verdicts::isDone);
    for (Rehearsal sale : sales) {
      persist("the gates open after " + wave, sale.gates()::open);
    }
    return new Recovery(total.elapsed(), afterBacklog.elapsed());
  }

  /** The test's own connections may have been cut too. */
  private static void persist(String what, Callable<Boolean> condition) {
    await(what)
        .atMost(Duration.ofSeconds(90))
        .pollDelay(Duration.ZERO)
        .ignoreExceptions()
        .until(condition);
  }
}
