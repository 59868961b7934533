package dev.sluice.cli.faults;

import dev.sluice.cli.rehearse.Rehearsal;
import dev.sluice.common.runtime.Async;
import dev.sluice.local.ProgramServer;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.LongSupplier;

/**
 * What one fault has to work with.
 *
 * @param ample a sale that never runs out
 * @param scarce a sale of four lanes that is sold out most of the time
 * @param brief whether outages are kept shorter than the timeouts, to save time
 */
record Scene(Rig rig, Rehearsal ample, Rehearsal scarce, SplittableRandom random, boolean brief) {
  Servers servers() {
    return rig.servers();
  }

  <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  /** A key of one of the sale's gates. */
  String key(Rehearsal sale, String name) {
    return sale.gates().key(random.nextInt(sale.offer().lanes()), name);
  }

  /** The length of an outage: either a hiccup, or longer than a send's timeout and than a hold. */
  void linger() {
    boolean hiccup = random.nextBoolean() || brief;
    Async.sleep(Duration.ofMillis(hiccup ? random.nextInt(300, 1000) : random.nextInt(3500, 5500)));
  }

  /** Freezes a server until the symptom rises, and says whether it did. */
  boolean freeze(ProgramServer server, LongSupplier symptom) {
    server.pause();
    try {
      return Waiting.rises(1, symptom);
    } finally {
      server.resume();
    }
  }

  /** Whether more purchases are accepted soon. */
  boolean sells() {
    return Waiting.rises(100, ample.crowd().tally()::accepted);
  }
}
