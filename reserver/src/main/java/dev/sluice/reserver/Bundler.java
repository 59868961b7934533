package dev.sluice.reserver;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * Joins the calls of one script that gather while an earlier one is out, whatever their gates, into
 * a single call. That keeps the cost of many quiet lanes near that of one busy lane. Calls keep
 * their order.
 */
final class Bundler {
  /** A bundle of this weight goes at once, so that none blocks Redis for long. */
  private static final int FULL = 16 * 1024;

  /** What a gate costs beyond its arguments, in bytes of them. */
  private static final int GATE_WEIGHT = 192;

  private final BiFunction<byte[][], byte[][], CompletableFuture<List<Answer>>> script;
  private List<Call> waiting = new ArrayList<>();
  private int weight;
  private int out;

  @SuppressWarnings("ArrayRecordComponent") // Passed on once and never compared.
  private record Call(byte[][] keys, byte[][] arguments, CompletableFuture<Answer> answer) {}

  Bundler(BiFunction<byte[][], byte[][], CompletableFuture<List<Answer>>> script) {
    this.script = script;
  }

  synchronized CompletableFuture<Answer> run(byte[][] keys, byte[][] arguments) {
    Call call = new Call(keys, arguments, new CompletableFuture<>());
    waiting.add(call);
    weight += GATE_WEIGHT;
    for (byte[] argument : arguments) {
      weight += argument.length;
    }
    if (out == 0 || weight >= FULL) {
      send();
    }
    return call.answer();
  }

  private synchronized void send() {
    List<Call> calls = waiting;
    waiting = new ArrayList<>();
    weight = 0;
    out++;
    var unused =
        script
            .apply(joined(calls, Call::keys), joined(calls, Call::arguments))
            .whenComplete(
                (answers, failure) -> {
                  next();
                  for (int i = 0; i < calls.size(); i++) {
                    if (failure == null) {
                      calls.get(i).answer().complete(answers.get(i));
                    } else {
                      calls.get(i).answer().completeExceptionally(failure);
                    }
                  }
                });
  }

  private synchronized void next() {
    if (--out == 0 && !waiting.isEmpty()) {
      send();
    }
  }

  private static byte[][] joined(List<Call> calls, Function<Call, byte[][]> part) {
    List<byte[]> all = new ArrayList<>();
    calls.forEach(call -> Collections.addAll(all, part.apply(call)));
    return all.toArray(byte[][]::new);
  }
}
