package dev.sluice.reconciler;

import static dev.sluice.reconciler.Rig.STORES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.common.model.Claim;
import dev.sluice.common.model.Command;
import dev.sluice.common.model.Position;
import dev.sluice.common.queue.CommandFormat;
import dev.sluice.common.queue.Marks;
import dev.sluice.common.queue.Outlet;
import dev.sluice.common.queue.Topics;
import dev.sluice.common.runtime.Metrics;
import dev.sluice.ledger.Ledger;
import dev.sluice.ledger.Positions;
import java.util.List;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;

class LogPositionTest {
  @Test
  void aWorkerThatHasFallenBehindAnotherCommitsNothing() {
    Rig rig = new Rig(5);
    Position stored = new Positions(STORES.database()).progress().positions().get(0);
    Position stale = stored.advance(stored.offset() - 1, -1);
    Claim claim = rig.claim("x");
    var parcel =
        new Ledger.Parcel<>(
            "record", rig.lane, List.of(Command.of(Command.Kind.RESERVE, claim, "test")));
    assertThatThrownBy(
            () ->
                STORES
                    .ledger()
                    .decide(
                        List.of(new Positions.Move(stale, stored)), List.of(parcel), none -> {}))
        .isInstanceOf(Positions.Fenced.class);
    assertThat(rig.stored(claim)).isNull();
  }

  @Test
  void aMarkIsPassedOnlyInTheReadingOfTheLogInWhichItWasTaken() {
    Migration.run(Rig.settings("marks"));
    try (Stores stores = new Stores(Rig.settings("marks"), new Metrics(), "test");
        Outlet outlet = new Outlet(stores.kafka())) {
      Positions positions = new Positions(stores.database());
      Marks marks = stores.marks();
      append(stores, outlet);
      assertThat(marks.advance(List.of(0)).decided()).isEmpty();
      append(stores, outlet);

      Position first = positions.progress().positions().get(0);
      Position again = first.restart(first.topicId(), 0).advance(1, -1);
      positions.restart(new Positions.Move(first, again));
      Marks.Passed voided = marks.advance(List.of(0));
      assertThat(voided.decided()).as("past the old mark's offset, in another reading").isEmpty();

      append(stores, outlet);
      stores
          .ledger()
          .decide(List.of(new Positions.Move(again, again.advance(2, -1))), List.of(), none -> {});
      assertThat(marks.advance(List.of(0)).decided()).containsEntry(0, voided.now());
    }
  }

  @Test
  void aLogContradictsAPositionFromAnotherTopicALaterOffsetOrALaterEpoch() {
    Position position = new Position(0, "topic", 10, 3, 0);
    assertThat(new Topics.End("topic", 10, 3).contradicts(position)).isFalse();
    assertThat(
            List.of(
                new Topics.End("other", 10, 3),
                new Topics.End("topic", 9, 3),
                new Topics.End("topic", 12, 2)))
        .allMatch(end -> end.contradicts(position));
  }

  private static void append(Stores stores, Outlet outlet) {
    outlet.send(
        new ProducerRecord<>(
            stores.kafka().commands(),
            0,
            null,
            CommandFormat.encode(CommandFormat.NO_LANE, List.of())));
    outlet.flush();
  }
}
