package dev.sluice.cli.rehearse.check;

import java.util.ArrayList;
import java.util.List;

/** Counts the breaches of one guarantee, and keeps the first few. */
public final class Violations {
  private static final int KEPT = 5;

  private final List<String> examples = new ArrayList<>();
  private int count;

  void add(String what) {
    if (count++ < KEPT) {
      examples.add(what);
    }
  }

  public int count() {
    return count;
  }

  public List<String> examples() {
    return List.copyOf(examples);
  }
}
