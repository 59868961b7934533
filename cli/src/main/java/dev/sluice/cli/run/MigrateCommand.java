package dev.sluice.cli.run;

import dev.sluice.cli.terminal.Terminal;
import dev.sluice.common.runtime.Settings;
import dev.sluice.reconciler.Migration;
import picocli.CommandLine.Command;

/** Prepares the stores for this version. */
@Command(
    name = "migrate",
    description = "Create or upgrade the schema, the topics and the catalog.",
    footer = {"", "Safe to repeat, to run twice at once, and to run during a sale."})
public final class MigrateCommand implements Runnable {
  private final Settings settings;
  private final Terminal terminal;

  public MigrateCommand(Settings settings, Terminal terminal) {
    this.settings = settings;
    this.terminal = terminal;
  }

  @Override
  public void run() {
    terminal.during("Migrating", () -> Migration.run(settings));
    terminal.line(
        "The schema, topics and catalog of '" + settings.namespace() + "' are up to date.");
  }
}
