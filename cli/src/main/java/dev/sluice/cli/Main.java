package dev.sluice.cli;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import com.google.common.collect.Iterables;
import dev.sluice.cli.doctor.DoctorCommand;
import dev.sluice.cli.rehearse.RehearseCommand;
import dev.sluice.cli.repair.DeadLetterCommands;
import dev.sluice.cli.repair.ReconcileCommand;
import dev.sluice.cli.run.DevCommand;
import dev.sluice.cli.run.MigrateCommand;
import dev.sluice.cli.run.RoleCommand;
import dev.sluice.cli.sale.SaleCommands;
import dev.sluice.cli.terminal.Failure;
import dev.sluice.cli.terminal.Terminal;
import dev.sluice.common.model.Problem;
import dev.sluice.common.runtime.Async;
import dev.sluice.common.runtime.Logging;
import dev.sluice.common.runtime.SettingError;
import dev.sluice.common.runtime.Settings;
import dev.sluice.local.LocalStackException;
import org.slf4j.LoggerFactory;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** Finds the command, runs it, and turns whatever goes wrong into one line and an exit status. */
@Command(
    name = "sluice",
    mixinStandardHelpOptions = true,
    scope = ScopeType.INHERIT,
    sortOptions = false,
    abbreviateSynopsis = true,
    usageHelpWidth = 100)
public final class Main {
  private Main() {}

  public static void main(String[] args) {
    System.exit(run(new Settings(System.getenv()), Terminal.system(), args));
  }

  /** Runs one command line, and returns its exit status. */
  public static int run(Settings settings, Terminal terminal, String... args) {
    CommandLine sluice = new CommandLine(new Main());
    sluice
        .getCommandSpec()
        .version(
            "sluice "
                + requireNonNullElse(
                    Main.class.getPackage().getImplementationVersion(), "(unpackaged)"));
    sluice.addSubcommand(new DevCommand(settings, terminal));
    sluice.addSubcommand(SaleCommands.tree(settings, terminal));
    sluice.addSubcommand(new MigrateCommand(settings, terminal));
    RoleCommand.all(settings).forEach(sluice::addSubcommand);
    sluice.addSubcommand(new DoctorCommand(settings, terminal));
    sluice.addSubcommand(new RehearseCommand(settings, terminal));
    sluice.addSubcommand(new ReconcileCommand(settings, terminal));
    sluice.addSubcommand(new DeadLetterCommands(settings, terminal));
    sluice.addSubcommand(new CompletionCommand(terminal));
    sluice
        .getCommandSpec()
        .usageMessage()
        .description("Sells a small stock to a large crowd. To try it, run `sluice dev`.")
        .footer(
            "",
            "Settings are environment variables named SLUICE_*; docs/reference.md lists them.",
            "Exit status: 0 done, 1 refused or a check failed, 2 could not run.");
    return sluice
        .setOut(terminal.outWriter())
        // A SKU or a buyer may start with '@'.
        .setExpandAtFiles(false)
        .setParameterExceptionHandler((error, unused) -> misused(error, terminal))
        .setExecutionStrategy(parsed -> execute(parsed, settings, terminal))
        .execute(args);
  }

  private static int execute(ParseResult parsed, Settings settings, Terminal terminal) {
    CommandLine last = requireNonNull(Iterables.getLast(parsed.asCommandLineList()));
    if (!last.getSubcommands().isEmpty()) {
      return requireNonNullElseGet(
          CommandLine.executeHelpRequest(parsed), () -> listCommands(last));
    }
    try {
      Logging.apply(settings, "error");
      return new CommandLine.RunLast().execute(parsed);
    } catch (CommandLine.ExecutionException e) {
      return failed(requireNonNullElse(e.getCause(), e), terminal);
    } catch (SettingError e) {
      return failed(e, terminal);
    }
  }

  private static int listCommands(CommandLine group) {
    group.usage(group.getOut());
    return Failure.CANNOT_RUN;
  }

  private static int misused(ParameterException error, Terminal terminal) {
    String advice = "See `" + error.getCommandLine().getCommandSpec().qualifiedName() + " --help`.";
    if (error instanceof UnmatchedArgumentException unknown
        && !unknown.getSuggestions().isEmpty()) {
      advice = "Did you mean " + unknown.getSuggestions().get(0) + "? " + advice;
    }
    String cause =
        String.valueOf(error.getMessage())
            .replaceFirst("^Error: ", "")
            .replaceFirst("^Unmatched (arguments?) (at|from) index \\d+", "Unexpected $1");
    terminal.note("sluice: " + cause + ". " + advice);
    return Failure.CANNOT_RUN;
  }

  private static int failed(Throwable failure, Terminal terminal) {
    LoggerFactory.getLogger(Main.class).debug("The failure in full", failure);
    if (failure instanceof LocalStackException) {
      // It may quote the end of a server's log.
      ("sluice: " + failure.getMessage()).lines().forEach(terminal::note);
    } else if (failure instanceof Failure
        || failure instanceof SettingError
        || failure instanceof Problem) {
      terminal.note("sluice: " + failure.getMessage());
    } else {
      terminal.note(
          "sluice: "
              + Async.describe(failure)
              + " (`sluice doctor` checks the stores; SLUICE_LOG_LEVEL=debug shows more)");
    }
    return failure instanceof Failure known ? known.status() : Failure.CANNOT_RUN;
  }
}
