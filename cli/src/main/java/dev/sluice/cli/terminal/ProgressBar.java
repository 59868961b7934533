package dev.sluice.cli.terminal;

import com.google.common.io.CountingInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.util.concurrent.TimeUnit;

/** One line that is drawn again as work goes on, and wiped when it ends. */
public final class ProgressBar implements AutoCloseable {
  private static final int WIDTH = 30;
  private static final long REDRAW_NANOS = TimeUnit.MILLISECONDS.toNanos(100);
  private static final String WIPE = "\r\u001b[K";

  private final PrintStream screen;
  private final String label;
  private final long total;
  private long drawnAt = System.nanoTime() - REDRAW_NANOS;
  private boolean closed;

  ProgressBar(PrintStream screen, String label, long total) {
    this.screen = screen;
    this.label = label;
    this.total = total;
    set(0);
  }

  public synchronized void set(long done) {
    if (closed || System.nanoTime() - drawnAt < REDRAW_NANOS) {
      return;
    }
    drawnAt = System.nanoTime();
    screen.print(WIPE + label + (total > 0 ? bar(Math.min(done, total)) : count(done)));
    screen.flush();
  }

  /** The same stream, with the bar following the bytes that are read from it. */
  public InputStream following(InputStream source) {
    CountingInputStream counted = new CountingInputStream(source);
    return new FilterInputStream(counted) {
      @Override
      public int read(byte[] into, int offset, int length) throws IOException {
        set(counted.getCount());
        return super.read(into, offset, length);
      }
    };
  }

  private String bar(long done) {
    int filled = (int) (done * WIDTH / total);
    return " [" + "#".repeat(filled) + "-".repeat(WIDTH - filled) + "] " + done * 100 / total + "%";
  }

  private static String count(long done) {
    return done == 0 ? "..." : ": " + Table.number(done);
  }

  @Override
  public synchronized void close() {
    closed = true;
    screen.print(WIPE);
    screen.flush();
  }
}
