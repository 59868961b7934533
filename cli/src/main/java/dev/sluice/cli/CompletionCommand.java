package dev.sluice.cli;

import static java.util.Objects.requireNonNull;

import dev.sluice.cli.terminal.Terminal;
import org.jspecify.annotations.Nullable;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;

@Command(
    name = "completion",
    description = "Print a completion script for bash and zsh.",
    footer = {"", "Add this to your shell's start-up file:", "  source <(sluice completion)"})
final class CompletionCommand implements Runnable {
  private final Terminal terminal;

  @CommandLine.Spec private CommandLine.Model.@Nullable CommandSpec spec;

  CompletionCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public void run() {
    terminal
        .outWriter()
        .println(AutoComplete.bash("sluice", requireNonNull(spec).root().commandLine()));
  }
}
