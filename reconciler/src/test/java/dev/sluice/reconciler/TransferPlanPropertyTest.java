package dev.sluice.reconciler;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Random;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class TransferPlanPropertyTest {
  @Property(tries = 500, seed = "21")
  void theFirstLaneGetsItsWholeBasketAndNoLaneGivesWhatItLacks(@ForAll long seed) {
    Random random = new Random(seed);
    int[][] free = new int[2 + random.nextInt(7)][];
    Arrays.setAll(free, lane -> random.ints(3, 0, random.nextBoolean() ? 2 : 50).toArray());
    Map<Long, IntToLongFunction> lanes = new HashMap<>();
    Map<Long, Map<Integer, Integer>> wanted = new LinkedHashMap<>();
    for (int lane = 0; lane < free.length; lane++) {
      int[] own = free[lane].clone();
      lanes.put((long) lane, item -> own[item]);
      if (lane == 0 || random.nextBoolean()) {
        wanted.put(
            (long) lane,
            Map.of(0, 1 + random.nextInt(9), 1 + random.nextInt(2), 1 + random.nextInt(9)));
      }
    }
    int[][] received = new int[free.length][3];
    int[] total =
        IntStream.range(0, 3)
            .map(item -> Stream.of(free).mapToInt(lane -> lane[item]).sum())
            .toArray();

    for (TransferPlan.Transfer transfer : TransferPlan.of(wanted, lanes)) {
      assertThat(transfer.units())
          .isPositive()
          .isLessThanOrEqualTo(free[(int) transfer.from()][transfer.item()]);
      free[(int) transfer.from()][transfer.item()] -= transfer.units();
      received[(int) transfer.to()][transfer.item()] += transfer.units();
    }

    wanted
        .get(0L)
        .forEach(
            (item, units) ->
                assertThat(free[0][item] + received[0][item])
                    .isGreaterThanOrEqualTo(Math.min(units, total[item])));
  }
}
