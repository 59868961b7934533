package dev.sluice.common.model;

/**
 * A place in a lane's journal. The random stamp tells apart two histories that reached the same
 * version, which happens when PostgreSQL is restored to an earlier point.
 */
public record Head(long version, long stamp) {
  public static final Head START = new Head(0, 0);
}
