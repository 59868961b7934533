package dev.sluice.common.queue;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.common.model.Bounds;
import dev.sluice.common.model.Claim;
import dev.sluice.common.model.Code;
import dev.sluice.common.model.Command;
import dev.sluice.common.model.Line;
import dev.sluice.common.model.Reservation;
import dev.sluice.common.model.ReservationFormat;
import dev.sluice.common.model.ReservationId;
import dev.sluice.common.model.Sale;
import dev.sluice.common.model.Status;
import java.util.Arrays;
import java.util.Collections;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class FormatsTest {
  private static final List<String> TEXTS = List.of("a", "u-17", "Zoë", "购物车", "🛒".repeat(128));

  private static Claim claim(Random random) {
    List<Line> lines =
        random
            .ints(0, 1_000)
            .distinct()
            .limit(1 + random.nextInt(20))
            .mapToObj(item -> new Line(item, 1 + random.nextInt(1_000), random.nextInt(1_001)))
            .toList();
    return new Claim(
        new ReservationId(random.nextLong(), random.nextLong()),
        text(random),
        lines,
        random.nextBoolean() ? text(random) : null,
        1 + random.nextInt(1_000),
        random.nextInt(2) * random.nextInt(Bounds.HOLD_SECONDS),
        time(random));
  }

  private static String text(Random random) {
    return TEXTS.get(random.nextInt(TEXTS.size()));
  }

  private static long time(Random random) {
    return random.nextLong(1, 1L << 46);
  }

  private static List<Command> commands(Random random) {
    return Stream.generate(() -> Command.Kind.values()[random.nextInt(6)])
        .limit(1 + random.nextInt(8))
        .map(
            kind ->
                new Command(
                    kind,
                    claim(random),
                    "key" + random.nextInt(2),
                    kind == Command.Kind.EXTEND ? time(random) : 0,
                    kind == Command.Kind.CONFIRM && random.nextBoolean() ? text(random) : null))
        .toList();
  }

  @Property(tries = 300, seed = "1")
  void reservationsInEveryStatusComeBack(@ForAll long seed) {
    Random random = new Random(seed);
    Reservation granted = Reservation.granted(claim(random), time(random));
    List<Reservation> all =
        List.of(
            Reservation.queued(claim(random)),
            Reservation.rejected(claim(random), Code.INSUFFICIENT_STOCK, time(random)),
            granted,
            granted.extended(time(random)).ended(Status.EXPIRED, time(random)),
            granted.confirmed(time(random), text(random)).ended(Status.REFUNDED, time(random)));
    assertThat(ReservationFormat.readAll(ReservationFormat.writeAll(all))).isEqualTo(all);
  }

  @Property(tries = 300, seed = "2")
  void commandsComeBack(@ForAll long seed) {
    List<Command> commands = commands(new Random(seed));
    assertThat(CommandFormat.decode(CommandFormat.encode(seed, commands)))
        .isEqualTo(new CommandFormat.Commands(seed, commands));
  }

  @Property(tries = 300, seed = "3")
  void aRecordWithAFlippedBitOrALostTailIsGarbage(@ForAll long seed) {
    Random random = new Random(seed);
    byte[] bytes = CommandFormat.encode(64, commands(random));
    assertThat(CommandFormat.decode(Arrays.copyOf(bytes, random.nextInt(bytes.length))))
        .isInstanceOf(CommandFormat.Garbage.class);
    bytes[random.nextInt(bytes.length)] ^= (byte) (1 << random.nextInt(8));
    assertThat(CommandFormat.decode(bytes)).isInstanceOf(CommandFormat.Garbage.class);
  }

  @Property(tries = 200, seed = "4")
  void anItemsUnitsAreSharedOutWholeAndEvenly(@ForAll long seed) {
    Random random = new Random(seed);
    Sale sale =
        new Sale("s", 640, 1, List.of("a"), Collections.nCopies(1 + random.nextInt(64), 0), false);
    int units = random.nextInt(random.nextBoolean() ? 100 : Bounds.STOCK);
    int item = random.nextInt(1_000);
    IntSummaryStatistics shares =
        sale.laneIds().stream().mapToInt(lane -> sale.share(units, item, lane)).summaryStatistics();
    assertThat(shares.getSum()).isEqualTo(units);
    assertThat(shares.getMax() - shares.getMin()).isLessThanOrEqualTo(1);
  }
}
