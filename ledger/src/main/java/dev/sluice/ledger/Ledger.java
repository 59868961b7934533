package dev.sluice.ledger;

import dev.sluice.common.model.Command;
import dev.sluice.common.model.Entry;
import dev.sluice.common.model.Line;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Decides commands, and lets others change lanes under their locks. */
public final class Ledger {
  private final Database database;

  /** The commands of one Kafka record, with whatever its reader needs to know it again. */
  public record Parcel<T>(T origin, long lane, List<Command> commands) {}

  public Ledger(Database database) {
    this.database = database;
  }

  /**
   * Decides the parcels in order and moves the log positions, in one transaction.
   *
   * @param unusable gets the parcels that fit no lane, each with the reason, before the commit
   * @throws Positions.Fenced if a position is not where its move starts
   */
  public <T> List<Entry> decide(
      List<Positions.Move> moves, List<Parcel<T>> parcels, Consumer<Map<T, String>> unusable) {
    Set<Long> lanes = parcels.stream().map(Parcel::lane).collect(Collectors.toSet());
    return database.transaction(
        handle -> {
          Positions.move(handle, moves);
          Posting posting = new Posting(handle, lanes, Entry.Cause.COMMANDS, "worker");
          Map<Long, List<Command>> commands = new HashMap<>();
          Map<T, String> refused = new LinkedHashMap<>();
          for (Parcel<T> parcel : parcels) {
            String misfit = misfit(posting, parcel);
            if (misfit == null) {
              commands
                  .computeIfAbsent(parcel.lane(), lane -> new ArrayList<>())
                  .addAll(parcel.commands());
            } else {
              refused.put(parcel.origin(), misfit);
            }
          }
          unusable.accept(refused);
          posting.load(commands);
          commands.forEach((lane, list) -> list.forEach(posting.book(lane)::decide));
          return posting.write();
        });
  }

  /** Locks the lanes, lets the work change their books, and commits. */
  public List<Entry> post(
      Collection<Long> lanes, Entry.Cause cause, String actor, Consumer<Posting> work) {
    return database.transaction(
        handle -> {
          Posting posting = new Posting(handle, lanes, cause, actor);
          work.accept(posting);
          return posting.write();
        });
  }

  /** Decides one command that did not come through Kafka. */
  public List<Entry> decide(long lane, Command command) {
    return post(
        List.of(lane),
        Entry.Cause.COMMANDS,
        command.actor(),
        posting -> {
          posting.load(Map.of(lane, List.of(command)));
          posting.book(lane).decide(command);
        });
  }

  /** Corrects a lane's counters from its reservations. */
  public List<Entry> recount(long lane, String actor) {
    return post(List.of(lane), Entry.Cause.REPAIR, actor, posting -> posting.recount(lane));
  }

  /** Notes that the lane's gate is about to open. It waits for whoever holds the lane's lock. */
  public void opening(long lane) {
    database.transaction(
        handle -> handle.execute("update lanes set opened = true where id = ?", lane));
  }

  /** The lanes of all sales that are not archived. */
  public List<LaneRow> liveLanes() {
    return lanes("not retired");
  }

  /** The lane, unless its sale has been deleted or archived. */
  public Optional<LaneRow> liveLane(long id) {
    return lanes("id = ? and not retired", id).stream().findFirst();
  }

  private List<LaneRow> lanes(String condition, Object... arguments) {
    return database.read(
        handle ->
            handle
                .select("select " + LaneRow.COLUMNS + " from lanes where " + condition, arguments)
                .map((row, context) -> LaneRow.read(row))
                .list());
  }

  private static @Nullable String misfit(Posting posting, Parcel<?> parcel) {
    if (!posting.has(parcel.lane())) {
      return "the ledger has no lane " + parcel.lane();
    }
    int items = posting.book(parcel.lane()).lane().items();
    for (Command command : parcel.commands()) {
      for (Line line : command.claim().lines()) {
        if (line.item() >= items) {
          return "lane " + parcel.lane() + " has no item " + line.item();
        }
      }
    }
    return null;
  }
}
