package dev.sluice.cli.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.common.runtime.Async;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.util.function.Supplier;

/** Results go to standard output and remarks to standard error, in UTF-8 and made harmless. */
public final class Terminal {
  private final OutputStream out;
  private final PrintStream err;
  private final boolean showsProgress;

  public Terminal(OutputStream out, OutputStream err, boolean showsProgress) {
    this.out = out;
    this.err = new PrintStream(err, true, UTF_8);
    this.showsProgress = showsProgress;
  }

  /**
   * This process's streams. The JVM cannot tell if standard error is a terminal; the launcher can.
   */
  public static Terminal system() {
    return new Terminal(
        new FileOutputStream(FileDescriptor.out),
        new FileOutputStream(FileDescriptor.err),
        Boolean.getBoolean("sluice.terminal"));
  }

  /**
   * Spells out the characters that could move the cursor, reorder a line or hide in it. The escapes
   * are JSON's, so JSON keeps its meaning.
   */
  public static String harmless(String text) {
    StringBuilder shown = new StringBuilder();
    for (int c : text.codePoints().toArray()) {
      switch (Character.getType(c)) {
        case Character.CONTROL,
            Character.FORMAT,
            Character.SURROGATE,
            Character.LINE_SEPARATOR,
            Character.PARAGRAPH_SEPARATOR -> {
          for (char unit : Character.toChars(c)) {
            shown.append(String.format("\\u%04x", (int) unit));
          }
        }
        default -> shown.appendCodePoint(c);
      }
    }
    return shown.toString();
  }

  /** One line of the result. */
  public void line(String text) {
    byte[] bytes = (harmless(text) + "\n").getBytes(UTF_8);
    write(bytes, bytes.length);
  }

  /** One line that is no part of the result. */
  public void note(String text) {
    err.println(harmless(text));
  }

  public void json(JsonNode json) {
    json.toPrettyString().lines().forEach(this::line);
  }

  public void table(Table table) {
    table.lines().forEach(this::line);
  }

  /** Part of the result, as it is. */
  public void write(byte[] bytes, int length) {
    try {
      out.write(bytes, 0, length);
    } catch (IOException e) {
      throw Failure.cannotRun("Cannot write the output: " + Async.describe(e) + ".");
    }
  }

  /** Shows progress towards a total, or a bare count if the total is 0. */
  public ProgressBar progress(String label, long total) {
    return new ProgressBar(
        showsProgress ? err : new PrintStream(OutputStream.nullOutputStream(), false, UTF_8),
        harmless(label),
        total);
  }

  /** A count that is left out when the result is being written to the same screen. */
  public ProgressBar progressBesideOutput(String label) {
    return new Terminal(out, err, showsProgress && !Boolean.getBoolean("sluice.terminal.out"))
        .progress(label, 0);
  }

  /** Shows the label while work of unknown length runs. */
  public void during(String label, Runnable work) {
    ProgressBar bar = progress(label, 0);
    try (bar) {
      work.run();
    }
  }

  /** Shows the label while a result is worked out. */
  public <T> T awaiting(String label, Supplier<T> work) {
    ProgressBar bar = progress(label, 0);
    try (bar) {
      return work.get();
    }
  }

  /** Standard output, for picocli's own text. */
  public PrintWriter outWriter() {
    return new PrintWriter(out, true, UTF_8);
  }
}
