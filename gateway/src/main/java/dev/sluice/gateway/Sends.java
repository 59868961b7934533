package dev.sluice.gateway;

import dev.sluice.common.model.Command;
import dev.sluice.common.model.Lane;
import dev.sluice.common.queue.CommandSender;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Puts the commands that come up together for a lane into one Kafka record. */
final class Sends {
  private final EventLoop loop;
  private final Lane lane;
  private List<Command> commands = new ArrayList<>();
  private List<Outcome> outcomes = new ArrayList<>();
  private boolean awaited;

  /** Told whether Kafka acknowledged. If it did not, the command may still have been written. */
  interface Outcome {
    void sent(boolean acknowledged);
  }

  Sends(EventLoop loop, Lane lane) {
    this.loop = loop;
    this.lane = lane;
  }

  void add(Command command, boolean clientWaits, Outcome outcome) {
    awaited |= clientWaits;
    if (commands.isEmpty()) {
      loop.execute(this::flush);
    }
    commands.add(command);
    outcomes.add(outcome);
    if (commands.size() == CommandSender.MAX_COMMANDS) {
      flush();
    }
  }

  private void flush() {
    if (commands.isEmpty()) {
      return;
    }
    List<Outcome> waiting = outcomes;
    CompletableFuture<Boolean> sent = loop.services.sender().send(lane, commands, awaited);
    awaited = false;
    commands = new ArrayList<>();
    outcomes = new ArrayList<>();
    loop.when(
        sent,
        done -> waiting.forEach(one -> one.sent(true)),
        failure -> waiting.forEach(one -> one.sent(false)));
  }
}
