package dev.sluice.ledger;

import dev.sluice.common.model.Position;
import dev.sluice.common.model.Progress;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;

/** How far the ledger has read each partition. A position moves only by compare-and-set. */
public final class Positions {
  private final Database database;

  /** A step from the position that a worker believes to be stored. */
  public record Move(Position from, Position to) {}

  /** Another worker has moved a position, or PostgreSQL has gone back in time. */
  public static final class Fenced extends RuntimeException {
    private static final long serialVersionUID = 1;

    Fenced() {
      super("the log position in the ledger is not where this worker left it", null, false, false);
    }
  }

  public Positions(Database database) {
    this.database = database;
  }

  /** Gives the start of the log to each partition that has no position yet. */
  public void ensure(String topicId, int partitions) {
    database.transaction(
        handle ->
            handle.execute(
                "insert into positions select generate_series(0, ? - 1), ?, 0, -1, 0 on conflict do nothing",
                partitions,
                topicId));
  }

  public Progress progress() {
    return database.read(Positions::progress);
  }

  /**
   * Goes back to the start of a log that lost records. Kafka may have lost events too, so those of
   * the last ten minutes are published again.
   */
  public void restart(Move move) {
    database.transaction(
        handle -> {
          move(handle, List.of(move));
          return handle.execute(
              """
              update journal j set published = false from lanes l
              where l.partition = ? and not l.retired and j.lane = l.id
                and j.published and j.at > now() - interval '10 minutes'
              """,
              move.to().partition());
        });
  }

  static void move(Handle handle, List<Move> moves) {
    int moved =
        handle
            .createUpdate(
                """
                update positions p set topic_id = m.topic, next_offset = m.next_offset,
                  leader_epoch = m.epoch, generation = m.generation
                from unnest(:partitions, :oldOffsets, :oldGenerations, :topics, :offsets, :epochs, :generations)
                  m (partition, old_offset, old_generation, topic, next_offset, epoch, generation)
                where (p.partition, p.next_offset, p.generation) = (m.partition, m.old_offset, m.old_generation)
                """)
            .bind("partitions", Columns.ints(moves, move -> move.to().partition()))
            .bind("oldOffsets", Columns.longs(moves, move -> move.from().offset()))
            .bind("oldGenerations", Columns.ints(moves, move -> move.from().generation()))
            .bind("topics", Columns.texts(moves, move -> move.to().topicId()))
            .bind("offsets", Columns.longs(moves, move -> move.to().offset()))
            .bind("epochs", Columns.ints(moves, move -> move.to().leaderEpoch()))
            .bind("generations", Columns.ints(moves, move -> move.to().generation()))
            .execute();
    if (moved != moves.size()) {
      throw new Fenced();
    }
  }

  private static Progress progress(Handle handle) {
    long[] now = new long[1];
    Map<Integer, Position> positions =
        handle
            .select(
                "select partition, topic_id, next_offset, leader_epoch, generation, millis(now()) from positions")
            .map(
                (row, context) -> {
                  now[0] = row.getLong(6);
                  return new Position(
                      row.getInt(1),
                      row.getString(2),
                      row.getLong(3),
                      row.getInt(4),
                      row.getInt(5));
                })
            .collect(Collectors.toMap(Position::partition, position -> position));
    return new Progress(now[0], positions);
  }
}
