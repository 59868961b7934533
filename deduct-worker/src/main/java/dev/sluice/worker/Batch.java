package dev.sluice.worker;

import dev.sluice.common.model.Position;
import dev.sluice.common.queue.CommandFormat;
import dev.sluice.common.queue.CommandLog;
import dev.sluice.common.queue.CommandSender;
import dev.sluice.ledger.Ledger;
import dev.sluice.ledger.Positions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** The records of one transaction, decoded, and the log positions that it moves. */
final class Batch {
  private final Placement placement;
  private final Map<Integer, Positions.Move> moves = new TreeMap<>();
  private final List<Ledger.Parcel<ConsumerRecord<byte[], byte[]>>> parcels = new ArrayList<>();
  private final Map<ConsumerRecord<byte[], byte[]>, String> garbage = new LinkedHashMap<>();
  private final Map<Integer, Integer> newer = new HashMap<>();
  private int commands;
  private boolean urgent;

  Batch(Placement placement) {
    this.placement = placement;
  }

  /** Takes a slice's records, up to the first that only a newer worker can read. */
  void add(CommandLog.Slice slice) {
    int partition = slice.partition();
    if (newer.containsKey(partition)) {
      return;
    }
    urgent |= slice.more();
    Position from = placement.position(partition);
    Position to = from.advance(slice.next(), slice.leaderEpoch());
    for (ConsumerRecord<byte[], byte[]> record : slice.records()) {
      CommandFormat.Decoded decoded = CommandFormat.decode(record.value());
      if (decoded instanceof CommandFormat.Newer unknown) {
        newer.put(partition, unknown.format());
        to = from.advance(record.offset(), -1);
        break;
      } else if (decoded instanceof CommandFormat.Garbage bad) {
        garbage.put(record, bad.reason());
      } else if (decoded instanceof CommandFormat.Commands sound
          && sound.lane() != CommandFormat.NO_LANE) {
        parcels.add(new Ledger.Parcel<>(record, sound.lane(), sound.commands()));
        commands += sound.commands().size();
        urgent |= CommandSender.awaited(record);
      }
    }
    moves.put(partition, new Positions.Move(from, to));
  }

  List<Positions.Move> moves() {
    return List.copyOf(moves.values());
  }

  List<Ledger.Parcel<ConsumerRecord<byte[], byte[]>>> parcels() {
    return parcels;
  }

  /** Records to set aside, each with the reason. */
  Map<ConsumerRecord<byte[], byte[]>, String> garbage() {
    return garbage;
  }

  /** The partitions that stop at a newer record, each with its format. */
  Map<Integer, Integer> newer() {
    return newer;
  }

  int commands() {
    return commands;
  }

  int lanes() {
    return (int) parcels.stream().mapToLong(Ledger.Parcel::lane).distinct().count();
  }

  /** Whether a client waits for any of the commands, or a backlog behind them. */
  boolean urgent() {
    return urgent;
  }
}
