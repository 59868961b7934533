package dev.sluice.reserver;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.primitives.Longs;
import dev.sluice.common.model.Head;
import dev.sluice.common.model.ReservationId;
import dev.sluice.common.model.Unpacker;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;

/** The calls that workers, reconcilers and operators make on a gate. */
public final class GateUpkeep {
  private final Gate gate;

  GateUpkeep(Gate gate) {
    this.gate = gate;
  }

  /** Works on a gate in any condition. */
  public CompletableFuture<Inspection> inspect() {
    return gate.run(Script.INSPECT_GATE)
        .thenCompose(
            answer ->
                answer.open().text(9).isEmpty()
                    ? process().thenApply(id -> inspection(answer, id.equals(answer.text(8))))
                    : completedFuture(inspection(answer, true)));
  }

  /** The totals, with the pending claims added up again. */
  public CompletableFuture<Totals> recount() {
    return gate.run(Script.READ_TOTALS, Packing.flag(true)).thenApply(Totals::unpack);
  }

  /** Like {@link #recount}, and then puts the figures right if the gate is still at this head. */
  public CompletableFuture<Totals> repair(Head head, Map<Integer, Integer> available) {
    return gate.run(
            Script.READ_TOTALS, Packing.flag(true), Packing.head(head), Packing.amounts(available))
        .thenApply(Totals::unpack);
  }

  /** Reads records, leaving out any that is queued and yet not among the pending claims. */
  public CompletableFuture<Gate.Reading> verify(Collection<ReservationId> ids) {
    return gate.read(null, ids, List.of(), true);
  }

  /**
   * Keeps up to these units from buyers until the next journal entry, and says how many it kept.
   * The caller must hold the lane's lock at this head, and write that entry.
   */
  public CompletableFuture<Map<Integer, Integer>> withhold(Head head, Map<Integer, Integer> units) {
    byte[] token = Longs.toByteArray(ThreadLocalRandom.current().nextLong());
    return gate.run(Script.WITHHOLD_UNITS, Packing.head(head), token, Packing.amounts(units))
        .thenApply(
            answer -> {
              if (answer.open().is("busy")) {
                throw new Unavailable("the gate is busy with another change of stock");
              }
              return Packing.amounts(new Unpacker(answer.bytes(1)));
            });
  }

  /** Removes the gate of a sale that has not started, and says whether it has not. */
  public CompletableFuture<Boolean> dropUnstarted() {
    return gate.run(Script.DROP_GATE, Packing.flag(false))
        .thenApply(answer -> answer.open().is("ok"));
  }

  public CompletableFuture<Boolean> drop() {
    return gate.run(Script.DROP_GATE, Packing.flag(true))
        .thenApply(answer -> answer.open().is("ok"));
  }

  CompletableFuture<String> process() {
    return gate.redis().runId(gate.key(Gate.Key.META));
  }

  private static Inspection inspection(Answer answer, boolean atHome) {
    Head head = Packing.head(answer.bytes(3));
    return new Inspection(
        atHome && head != null
            ? Inspection.State.valueOf(answer.text(1).toUpperCase(Locale.ROOT))
            : Inspection.State.CLOSED,
        answer.text(2),
        head,
        answer.number(4),
        answer.number(5),
        answer.number(6),
        answer.number(7) == 1,
        answer.text(10));
  }
}
