package dev.sluice.common.queue;

import dev.sluice.common.model.Position;
import dev.sluice.common.model.Progress;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;

/**
 * Tells up to what time the ledger has decided all that was logged.
 *
 * <p>A mark is a time on the ledger's clock and a partition's end, read just after it. Once the
 * ledger's position reaches that end, every command that Kafka took before that time is decided.
 */
public final class Marks {
  private static final int KEPT = 256;

  private final Topics topics;
  private final Supplier<Progress> ledger;
  private final Map<Integer, Deque<Mark>> waiting = new HashMap<>();

  private record Mark(long time, long end, int generation) {}

  /**
   * The answer for some partitions.
   *
   * @param now the ledger's clock
   * @param decided for each partition that has passed a mark since the last call, that mark's time
   * @param backlog records that the ledger has yet to read in these partitions
   */
  public record Passed(long now, Map<Integer, Long> decided, long backlog) {}

  public Marks(Topics topics, Supplier<Progress> ledger) {
    this.topics = topics;
    this.ledger = ledger;
  }

  /** Takes a new mark on each partition, and reports the newest that the ledger has passed. */
  public Passed advance(Collection<Integer> partitions) {
    Progress progress = ledger.get();
    Map<Integer, Long> decided = new HashMap<>();
    long backlog = 0;
    for (Map.Entry<Integer, Topics.End> found : topics.ends(partitions).entrySet()) {
      Topics.End end = found.getValue();
      Position position = progress.positions().get(found.getKey());
      Deque<Mark> marks = waiting.computeIfAbsent(found.getKey(), partition -> new ArrayDeque<>());
      if (position == null || end.contradicts(position)) {
        marks.clear();
        continue;
      }
      backlog += end.offset() - position.offset();
      marks.removeIf(
          mark -> mark.generation() != position.generation() || mark.end() > end.offset());
      if (marks.size() == KEPT) {
        marks.removeLast();
      }
      marks.add(new Mark(progress.now(), end.offset(), position.generation()));
      while (!marks.isEmpty() && marks.getFirst().end() <= position.offset()) {
        decided.put(found.getKey(), marks.removeFirst().time());
      }
    }
    return new Passed(progress.now(), decided, backlog);
  }
}
