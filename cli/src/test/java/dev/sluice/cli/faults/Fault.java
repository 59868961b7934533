package dev.sluice.cli.faults;

import com.google.common.collect.MoreCollectors;
import dev.sluice.cli.rehearse.check.Loss;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * One kind of harm.
 *
 * @param home the topology in which it runs alone
 * @param controls what no other fault may handle at the same time
 * @param strike does the harm, undoes it, and says whether it has seen it take effect
 */
record Fault(
    String name,
    Topology home,
    Set<Part> controls,
    Set<Loss> losses,
    Set<Trait> traits,
    Predicate<Scene> strike) {
  enum Trait {
    /** It works in every topology. */
    PORTABLE,
    /** Only an audit repairs it, so one is run in place of the hourly one. */
    NEEDS_AUDIT,
    /** It is never part of a mix. */
    SOLITARY
  }

  static Fault of(String name, Predicate<Scene> strike, Part... controls) {
    return new Fault(
        name, Topology.SINGLE, Set.copyOf(List.of(controls)), Set.of(), Set.of(), strike);
  }

  Fault in(Topology topology) {
    return new Fault(name, topology, controls, losses, traits, strike);
  }

  Fault losing(Loss loss) {
    return new Fault(name, home, controls, Set.of(loss), traits, strike);
  }

  Fault that(Trait... more) {
    return new Fault(name, home, controls, losses, Set.of(more), strike);
  }

  boolean is(Trait trait) {
    return traits.contains(trait);
  }

  static List<Fault> all() {
    return Stream.of(
            RoleFaults.all(),
            RedisFaults.all(),
            FailoverFaults.all(),
            KafkaFaults.all(),
            PostgresFaults.all(),
            LinkFaults.all())
        .flatMap(List::stream)
        .toList();
  }

  static Fault named(String name) {
    return all().stream()
        .filter(fault -> fault.name.equals(name))
        .collect(MoreCollectors.onlyElement());
  }

  @Override
  public String toString() {
    return name;
  }
}
