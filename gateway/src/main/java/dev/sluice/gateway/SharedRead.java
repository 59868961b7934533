package dev.sluice.gateway;

import dev.sluice.reserver.Catalog;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * One read from Redis that serves many requests. Each gets a value that was read after it asked or,
 * in a crowd, one that is at most 100 ms old.
 */
final class SharedRead<T> {
  private static final long FRESH_NANOS = Catalog.FRESH.toNanos();

  private final EventLoop loop;
  private final Supplier<CompletableFuture<T>> source;
  private final Heat heat = new Heat();
  private List<Consumer<Optional<T>>> next = new ArrayList<>();
  private Optional<T> last = Optional.empty();
  private long readAt = System.nanoTime() - FRESH_NANOS;
  private boolean reading;

  SharedRead(EventLoop loop, Supplier<CompletableFuture<T>> source) {
    this.loop = loop;
    this.source = source;
  }

  /** Goes on with the value, or with none if Redis failed. */
  void get(Exchange exchange, Consumer<Optional<T>> reader) {
    long now = System.nanoTime();
    if (heat.crowd(now) && now - readAt < FRESH_NANOS) {
      exchange.guard(reader, last);
    } else if (exchange.admit()) {
      fresh(value -> exchange.guard(reader, value));
    }
  }

  /** Like {@link #get} in a crowd, for a reader that is not a request. */
  void recent(Consumer<Optional<T>> reader) {
    if (System.nanoTime() - readAt < FRESH_NANOS) {
      reader.accept(last);
    } else {
      fresh(reader);
    }
  }

  private void fresh(Consumer<Optional<T>> reader) {
    next.add(reader);
    read();
  }

  /** Reads for nobody, unless a read is under way. */
  void poll() {
    if (!reading) {
      fresh(value -> {});
    }
  }

  private void read() {
    if (reading || next.isEmpty()) {
      return;
    }
    List<Consumer<Optional<T>>> readers = next;
    next = new ArrayList<>();
    reading = true;
    long askedAt = System.nanoTime();
    loop.when(
        source.get(),
        value -> finish(readers, Optional.of(value), askedAt),
        failure -> {
          // Those who came meanwhile would only wait as long again.
          readers.addAll(next);
          next.clear();
          finish(readers, Optional.empty(), askedAt);
        });
  }

  private void finish(List<Consumer<Optional<T>>> readers, Optional<T> value, long askedAt) {
    reading = false;
    last = value;
    readAt = askedAt;
    readers.forEach(reader -> reader.accept(value));
    read();
  }
}
