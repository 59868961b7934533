package dev.sluice.cli.sale;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.sluice.cli.terminal.Failure;
import dev.sluice.cli.terminal.ProgressBar;
import dev.sluice.cli.terminal.Table;
import dev.sluice.cli.terminal.Terminal;
import dev.sluice.common.runtime.Settings;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "export",
    description = "Write a sale's reservations as CSV, or with --json as one object a line.")
final class ExportCommand implements Runnable {
  private static final int BUFFER_BYTES = 64 * 1024;

  private final Settings settings;
  private final Terminal terminal;

  @Mixin private Target sale = new Target();

  @Option(
      names = "--status",
      paramLabel = "STATUS",
      description = "Only held, confirmed, cancelled, expired, refunded or rejected ones.")
  private @Nullable String status;

  @Option(names = "--buyer", paramLabel = "BUYER", description = "Only this buyer's.")
  private @Nullable String buyer;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FILE",
      description = "A file that appears only once it is complete (default: standard output).")
  private @Nullable Path output;

  ExportCommand(Settings settings, Terminal terminal) {
    this.settings = settings;
    this.terminal = terminal;
  }

  @Override
  public void run() {
    AdminClient admin = new AdminClient(settings);
    if (output == null) {
      export(admin, terminal, terminal.progressBesideOutput("Lines exported"));
    } else {
      exportTo(output, admin);
    }
  }

  private void exportTo(Path file, AdminClient admin) {
    try {
      if (Files.exists(file) && !Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)) {
        throw new IOException("it is not an ordinary file");
      }
      Path draft = Files.createTempFile(file.toAbsolutePath().getParent(), ".export-", null);
      // For Ctrl-C, which skips the finally block.
      draft.toFile().deleteOnExit();
      long lines;
      try {
        try (OutputStream out =
            new BufferedOutputStream(Files.newOutputStream(draft), BUFFER_BYTES)) {
          lines =
              export(
                  admin,
                  new Terminal(out, OutputStream.nullOutputStream(), false),
                  terminal.progress("Lines exported", 0));
        }
        Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
      } finally {
        Files.deleteIfExists(draft);
      }
      terminal.note("Wrote " + Table.count(lines, "line") + " to " + file + ".");
    } catch (IOException e) {
      throw Failure.file("write", file, e);
    }
  }

  @CanIgnoreReturnValue
  private long export(AdminClient admin, Terminal to, ProgressBar bar) {
    String path = sale.path() + "/reservations";
    String filter = AdminClient.query("status", status, "buyer", buyer);
    try (bar) {
      if (!sale.json()) {
        return copyCsv(admin, path + filter, to, bar);
      }
      AtomicLong lines = new AtomicLong();
      admin.each(
          path,
          filter,
          "reservations",
          reservation -> {
            to.line(reservation.toString());
            bar.set(lines.incrementAndGet());
          });
      return lines.get();
    }
  }

  /** Copies the bytes as they are: no name in a reservation can hold a control character. */
  private static long copyCsv(AdminClient admin, String path, Terminal to, ProgressBar bar) {
    long lines = 0;
    byte[] buffer = new byte[BUFFER_BYTES];
    try (InputStream csv = admin.send(admin.request(path).header("Accept", "text/csv")).body()) {
      for (int length = csv.read(buffer); length >= 0; length = csv.read(buffer)) {
        to.write(buffer, length);
        for (int i = 0; i < length; i++) {
          lines += buffer[i] == '\n' ? 1 : 0;
        }
        bar.set(lines);
      }
      return lines;
    } catch (IOException e) {
      throw admin.lost(e);
    }
  }
}
