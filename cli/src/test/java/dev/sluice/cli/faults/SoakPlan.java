package dev.sluice.cli.faults;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.MultimapBuilder;
import dev.sluice.cli.rehearse.check.Loss;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;

/** Deals faults into rounds: each alone once, and then in mixes until there are enough. */
final class SoakPlan {
  private static final int ALONE_IN_A_ROUND = 5;
  private static final int MIXES_IN_A_ROUND = 3;
  private static final int MOST_IN_A_MIX = 4;

  /** Most of the mixes run where the links are. */
  private static final List<Topology> TURNS =
      List.of(
          Topology.SINGLE,
          Topology.SENTINEL,
          Topology.SINGLE,
          Topology.CLUSTER,
          Topology.SINGLE,
          Topology.THREE_BROKERS,
          Topology.SINGLE,
          Topology.SINGLE);

  /** A round that may lose nothing is held to every guarantee in full. */
  private static final List<Set<Loss>> TOLERATED =
      List.of(
          Set.of(),
          Set.of(Loss.REDIS_CLAIMS),
          Set.of(Loss.KAFKA_RECORDS),
          Set.of(Loss.REDIS_CLAIMS, Loss.LEDGER_COUNTERS),
          Set.of(Loss.REDIS_CLAIMS, Loss.KAFKA_RECORDS));

  private final ListMultimap<Topology, List<List<Fault>>> rounds =
      MultimapBuilder.enumKeys(Topology.class).arrayListValues().build();
  private final List<Fault> faults;
  private final Random random;
  private int planned;

  SoakPlan(List<Fault> faults, int atLeast, boolean alone, long seed) {
    this.faults = faults;
    random = new Random(seed);
    if (alone) {
      dealAlone();
    }
    List<Topology> turns =
        TURNS.stream()
            .filter(
                turn ->
                    faults.stream()
                        .anyMatch(fault -> fault.home() == turn && !fault.is(Fault.Trait.SOLITARY)))
            .toList();
    for (int turn = 0; planned < atLeast && !turns.isEmpty(); turn++) {
      dealMixes(turns.get(turn % turns.size()));
    }
  }

  /** For each topology its rounds, and for each round its waves. */
  ListMultimap<Topology, List<List<Fault>>> rounds() {
    return rounds;
  }

  int faults() {
    return planned;
  }

  private void dealAlone() {
    Map<List<Object>, List<Fault>> alike = new LinkedHashMap<>();
    // A restore copies the whole database, so it comes while that is small.
    faults.stream()
        .sorted(Comparator.comparing(fault -> !fault.is(Fault.Trait.SOLITARY)))
        .forEach(
            fault ->
                alike
                    .computeIfAbsent(
                        List.of(fault.home(), fault.losses()), key -> new ArrayList<>())
                    .add(fault));
    for (List<Fault> group : alike.values()) {
      for (List<Fault> round : Lists.partition(group, ALONE_IN_A_ROUND)) {
        add(round.get(0).home(), round.stream().map(List::of).toList());
      }
    }
  }

  private void dealMixes(Topology topology) {
    Set<Loss> tolerated =
        topology == Topology.SINGLE
            ? TOLERATED.get(random.nextInt(TOLERATED.size()))
            : Set.of(Loss.REDIS_CLAIMS);
    List<Fault> choices =
        faults.stream()
            .filter(fault -> fault.home() == topology || fault.is(Fault.Trait.PORTABLE))
            .filter(
                fault -> !fault.is(Fault.Trait.SOLITARY) && tolerated.containsAll(fault.losses()))
            .toList();
    if (!choices.isEmpty()) {
      add(topology, Stream.generate(() -> mix(topology, choices)).limit(MIXES_IN_A_ROUND).toList());
    }
  }

  /** Led by a fault that is special to the topology or that loses data, where there is one. */
  private List<Fault> mix(Topology topology, List<Fault> choices) {
    List<Fault> shuffled = new ArrayList<>(choices);
    Collections.shuffle(shuffled, random);
    shuffled.sort(
        Comparator.comparing(
            fault ->
                topology == Topology.SINGLE ? fault.losses().isEmpty() : fault.home() != topology));
    List<Fault> mix = new ArrayList<>();
    for (Fault fault : shuffled) {
      if (mix.size() < MOST_IN_A_MIX
          && mix.stream()
              .allMatch(other -> Collections.disjoint(other.controls(), fault.controls()))) {
        mix.add(fault);
      }
    }
    return mix;
  }

  private void add(Topology topology, List<List<Fault>> waves) {
    rounds.put(topology, waves);
    planned += waves.stream().mapToInt(List::size).sum();
  }
}
