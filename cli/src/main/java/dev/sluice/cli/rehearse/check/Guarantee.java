package dev.sluice.cli.rehearse.check;

import java.util.EnumMap;
import java.util.Map;
import java.util.function.BiConsumer;

/** Sluice's promises, each with its checker. */
public enum Guarantee {
  G1("no oversell"),
  G2("limits hold"),
  G3("nothing lost"),
  G4("once only"),
  G5("nothing stranded"),
  G6("paid stays paid"),
  G7("honest answers");

  private final String title;

  Guarantee(String title) {
    this.title = title;
  }

  public String title() {
    return title;
  }

  public static Map<Guarantee, Violations> checkAll(Evidence evidence) {
    Map<Guarantee, Violations> verdicts = new EnumMap<>(Guarantee.class);
    for (Guarantee guarantee : values()) {
      verdicts.put(guarantee, guarantee.check(evidence));
    }
    return verdicts;
  }

  Violations check(Evidence evidence) {
    BiConsumer<Evidence, Violations> checker =
        switch (this) {
          case G1 -> NoOversell::check;
          case G2 -> LimitsHold::check;
          case G3 -> NothingLost::check;
          case G4 -> OnceOnly::check;
          case G5 -> NothingStranded::check;
          case G6 -> PaidStaysPaid::check;
          case G7 -> HonestAnswers::check;
        };
    Violations found = new Violations();
    checker.accept(evidence, found);
    return found;
  }
}
