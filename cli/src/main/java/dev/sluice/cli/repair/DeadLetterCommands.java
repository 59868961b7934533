package dev.sluice.cli.repair;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Joiner;
import dev.sluice.cli.terminal.Failure;
import dev.sluice.cli.terminal.ProgressBar;
import dev.sluice.cli.terminal.Table;
import dev.sluice.cli.terminal.Terminal;
import dev.sluice.common.model.Json;
import dev.sluice.common.queue.DeadLetters;
import dev.sluice.common.queue.KafkaSettings;
import dev.sluice.common.runtime.Settings;
import java.util.Base64;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Lists the records that no worker could use, and sends them again. */
@Command(
    name = "dead-letters",
    description = "List the command records that no worker could use, or send them again.")
public final class DeadLetterCommands {
  private static final String ROW = "%8s  %-24s  %9s  %10s  %7s  %s";

  private final Settings settings;
  private final Terminal terminal;

  public DeadLetterCommands(Settings settings, Terminal terminal) {
    this.settings = settings;
    this.terminal = terminal;
  }

  @Command(name = "list", description = "List the dead letters, oldest first.")
  void list(
      @Option(
              names = "--json",
              description = "Print a JSON object a line, with the record in Base64.")
          boolean json) {
    AtomicLong count = new AtomicLong();
    try (DeadLetters letters = new DeadLetters(new KafkaSettings(settings))) {
      letters.read(
          letter -> {
            if (count.getAndIncrement() == 0 && !json) {
              terminal.line(ROW.formatted("ID", "TIME", "PARTITION", "OFFSET", "BYTES", "REASON"));
            }
            terminal.line(json ? json(letter).toString() : row(letter));
          });
    }
    if (count.get() == 0) {
      terminal.note("There are no dead letters.");
    }
  }

  @Command(
      name = "resend",
      description = "Put dead letters back on the commands topic.",
      footer = {
        "",
        "A command that was decided since changes nothing. The letters stay listed, and one that",
        "still cannot be used is listed again."
      })
  void resend(
      @Parameters(paramLabel = "ID", arity = "0..*", description = "As `list` shows them.")
          @Nullable List<Long> ids,
      @Option(names = "--all", description = "Send every dead letter.") boolean all) {
    if (all == (ids != null)) {
      throw Failure.cannotRun(
          "Give either the ids that `sluice dead-letters list` shows, or --all.");
    }
    Set<Long> missing = new TreeSet<>(requireNonNullElse(ids, List.<Long>of()));
    AtomicLong sent = new AtomicLong();
    try (DeadLetters letters = new DeadLetters(new KafkaSettings(settings));
        ProgressBar bar = terminal.progress("Sending", missing.size())) {
      letters.read(
          letter -> {
            if (all || missing.remove(letter.offset())) {
              letters.resend(letter);
              bar.set(sent.incrementAndGet());
            }
          });
      letters.flush();
    }
    terminal.line("Sent " + Table.count(sent.get(), "dead letter") + " again.");
    if (!missing.isEmpty()) {
      throw Failure.refused("No dead letter has the id " + Joiner.on(" or ").join(missing) + ".");
    }
  }

  private static String row(DeadLetters.Letter letter) {
    return ROW.formatted(
        letter.offset(),
        Json.time(letter.at()),
        letter.partition(),
        letter.originalOffset(),
        letter.value().remaining(),
        letter.reason());
  }

  private static JsonNode json(DeadLetters.Letter letter) {
    return Json.object()
        .put("id", letter.offset())
        .put("at", Json.time(letter.at()))
        .put("partition", letter.partition())
        .put("offset", letter.originalOffset())
        .put("reason", letter.reason())
        .put("record", Base64.getEncoder().encodeToString(letter.value().array()));
  }
}
