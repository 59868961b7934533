package dev.sluice.cli.cases;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.Multiset;
import dev.sluice.cli.Answer;
import dev.sluice.cli.Api;
import dev.sluice.cli.Call;
import dev.sluice.cli.Crowd;
import dev.sluice.cli.Shop;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.IntFunction;

/** A crowd that keeps sending until it is closed, and counts what it is told. */
public final class Knocking implements AutoCloseable {
  private final Multiset<String> outcomes = ConcurrentHashMultiset.create();
  private final CompletableFuture<Void> done;
  private volatile boolean stopped;

  public Knocking(List<Api> servers, int connections, IntFunction<Call> calls) {
    this(servers, connections, calls, answer -> {});
  }

  public Knocking(
      List<Api> servers, int connections, IntFunction<Call> calls, Consumer<Answer> listener) {
    done =
        Crowd.start(
            servers,
            connections,
            i -> stopped ? null : calls.apply(i),
            (answer, i) -> {
              listener.accept(answer);
              outcomes.add(answer.outcome());
            });
  }

  public Multiset<String> outcomes() {
    return outcomes;
  }

  /** Waits until this many more answers have had the outcome. */
  public void awaitMore(int count, String outcome) {
    int target = outcomes.count(outcome) + count;
    Shop.eventually(
        () ->
            assertThat(done.isDone() || outcomes.count(outcome) >= target)
                .as("%d of %s among %s", target, outcome, outcomes)
                .isTrue());
    done.getNow(null);
  }

  /** Returns once the requests that are out have been answered. */
  @Override
  public void close() {
    stopped = true;
    done.join();
  }
}
