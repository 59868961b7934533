package dev.sluice.cli.rehearse.check;

import java.util.List;
import java.util.Map;

/**
 * What the stores say about one sale once it has settled.
 *
 * @param rows the ledger's reservations
 * @param counters the ledger's figures for each item
 * @param journal every entry, each lane's in order
 * @param events the reservation events, each reservation's in the order of the topic
 * @param confirmsLogged when Kafka first appended a confirm for a reservation, if the commands
 *     topic keeps the broker's time
 */
public record Books(
    List<Booking> rows,
    List<Counts> counters,
    List<Step> journal,
    List<GateFigures> gates,
    List<Notice> events,
    Map<String, Long> confirmsLogged) {

  /**
   * A reservation at one of its versions.
   *
   * @param purchase the number in its reference, or -1
   * @param deadline of its hold in epoch milliseconds, or 0 unless it is held or expired
   */
  public record Booking(
      String id,
      int purchase,
      String buyer,
      Basket basket,
      Stage stage,
      int version,
      long deadline) {
    @Override
    public String toString() {
      return "reservation " + id + " (" + stage + ", version " + version + ")";
    }
  }

  /** One item's units. */
  public record Counts(long stock, long available, long held, long confirmed) {}

  /** What a journal entry did to one item in its lane. */
  public record Move(int item, Counts before, Counts after) {}

  /** A journal entry. */
  public record Step(
      int lane, long version, long at, String cause, List<Move> moves, List<Booking> changes) {
    @Override
    public String toString() {
      return "entry " + version + " of lane " + lane + " (" + cause + ")";
    }
  }

  /**
   * One lane in Redis.
   *
   * @param claims how many are pending
   * @param free for each item, the units that the gate would sell
   */
  public record GateFigures(int lane, boolean open, long claims, List<Long> free) {}

  /** An event about a reservation. */
  public record Notice(String id, int version, Stage stage) {}
}
