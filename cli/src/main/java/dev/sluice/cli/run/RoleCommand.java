package dev.sluice.cli.run;

import dev.sluice.common.runtime.Logging;
import dev.sluice.common.runtime.Settings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** Runs some roles against the configured stores until a signal stops them. */
@Command(
    footer = {
      "",
      "Any number may run. SLUICE_OPS_LISTEN serves /healthz, /readyz and /metrics.",
      "SIGTERM fails readiness, finishes the work in hand and stops.",
      "docs/reference.md says which settings each role needs."
    })
public final class RoleCommand implements Runnable {
  private final Settings settings;
  private final Set<RoleName> names;

  private RoleCommand(Settings settings, Set<RoleName> names) {
    this.settings = settings;
    this.names = names;
  }

  /** {@code serve}, and a command for each role. */
  public static List<CommandLine> all(Settings settings) {
    List<CommandLine> commands = new ArrayList<>();
    commands.add(
        new RoleCommand(settings, EnumSet.allOf(RoleName.class))
            .named("serve", "Run all four roles in one process."));
    for (RoleName role : RoleName.values()) {
      commands.add(new RoleCommand(settings, Set.of(role)).named(role.command(), role.purpose()));
    }
    return commands;
  }

  private CommandLine named(String name, String purpose) {
    CommandLine command = new CommandLine(this);
    command.getCommandSpec().name(name).usageMessage().description(purpose);
    return command;
  }

  @Override
  public void run() {
    Logging.apply(settings, "info");
    Logger log = LoggerFactory.getLogger(RoleCommand.class);
    try (StopSignal stop = new StopSignal()) {
      try (Roles roles = new Roles(names, settings)) {
        log.info("Started: {}", roles.describe());
        while (roles.notReady().isPresent() && !stop.within(Duration.ofMillis(100))) {
          log.trace("Not ready yet");
        }
        if (roles.notReady().isEmpty()) {
          log.info("Ready");
        }
        stop.await();
        log.info("Stopping");
        roles.drain();
      }
      log.info("Stopped");
    }
  }
}
