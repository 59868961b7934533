package dev.sluice.cli.rehearse.crowd;

import dev.sluice.cli.rehearse.check.Basket;
import dev.sluice.cli.rehearse.check.Call;
import dev.sluice.cli.rehearse.check.Heard;
import dev.sluice.cli.rehearse.check.Offer;
import dev.sluice.cli.rehearse.check.Purchase;
import dev.sluice.cli.terminal.Failure;
import dev.sluice.common.runtime.Async;
import io.vertx.core.Context;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Buyers who arrive at a fixed rate, however slowly they are served. The seed fixes who asks for
 * what and what they then do. The crowd lives on one event loop, and any thread may steer it.
 */
public final class Crowd implements AutoCloseable {
  private static final double COMES_BACK = 0.1;
  private static final int RECENT_BUYERS = 20;
  private static final int ARRIVALS_PER_TICK = 256;

  private final Context loop;
  private final Gateways gateways;
  private final Offer offer;
  private final SplittableRandom random;
  private final Tally tally = new Tally();
  private final List<Purchase> history = new ArrayList<>();
  private final Map<Basket, Basket> baskets = new HashMap<>();
  private final Map<Heard, Heard> refusals = new HashMap<>();
  private final AtomicInteger present = new AtomicInteger();
  private final AtomicInteger toCome = new AtomicInteger();
  private volatile boolean closed;

  /**
   * How a crowd arrives.
   *
   * @param perSecond purchases
   * @param mostUnanswered arrivals wait while this many purchases have no conclusive answer
   */
  public record Flow(int purchases, int perSecond, int mostUnanswered, Habits habits) {}

  /** Crowds that share the gateways must share the loop too. */
  public Crowd(Context loop, Gateways gateways, Offer offer, long seed) {
    this.loop = loop;
    this.gateways = gateways;
    this.offer = offer;
    random = new SplittableRandom(seed);
  }

  /** Makes sure that every gateway knows the sale and takes the key, and changes nothing. */
  public void knock() {
    Request request = Request.change(Call.CANCEL, offer, "0".repeat(32));
    for (int i = 0; i < gateways.size(); i++) {
      int gateway = i;
      Heard answer =
          Async.join(
              onLoop(() -> gateways.send(gateway, request))
                  .toCompletionStage()
                  .toCompletableFuture());
      if (!answer.code().equals("unknown_reservation")) {
        throw Failure.cannotRun(
            "The gateway at "
                + gateways.url(gateway)
                + " cannot sell ("
                + answer.outcome()
                + "). Check --gateway and SLUICE_SERVICE_KEY, and that SLUICE_ADMIN_URL is of the same deployment.");
      }
    }
  }

  public void start(Flow flow) {
    toCome.set(flow.purchases());
    loop.runOnContext(now -> admit(flow, System.nanoTime()));
  }

  /** Lets nobody else arrive. */
  public void stop() {
    loop.runOnContext(now -> toCome.set(0));
  }

  /**
   * Sends new buyers for one unit of the first item each, to every gateway in turn.
   *
   * @param owed whether the units are known to be free, so that a refusal breaks a guarantee
   * @return completes when each has a verdict or a refusal
   */
  public CompletableFuture<?> probe(int buyers, boolean owed) {
    List<CompletableFuture<Boolean>> decided =
        Stream.generate(CompletableFuture<Boolean>::new).limit(buyers).toList();
    onLoop(
        () -> {
          for (int i = 0; i < buyers; i++) {
            CompletableFuture<Boolean> own = decided.get(i);
            Integer[] units = nothing();
            units[0] = 1;
            // Negative, so that no later purchase comes from the same buyer.
            new Shopper(this, add(-history.size() - 1, units, owed), new SplittableRandom(i))
                .probe(i % gateways.size(), () -> own.complete(true));
          }
          return buyers;
        });
    return CompletableFuture.allOf(decided.toArray(CompletableFuture<?>[]::new));
  }

  /** Whether everybody has come, and has done all that they meant to. */
  public boolean gone() {
    return toCome.get() == 0 && present.get() == 0;
  }

  public Tally tally() {
    return tally;
  }

  /** Sends everybody home, and returns what they were told. */
  public List<Purchase> history() {
    close();
    return onLoop(() -> List.copyOf(history));
  }

  @Override
  public void close() {
    closed = true;
  }

  private void admit(Flow flow, long firstDueNanos) {
    long due = firstDueNanos;
    for (int i = 0;
        i < ARRIVALS_PER_TICK && toCome.get() > 0 && due - System.nanoTime() <= 0;
        i++) {
      if (tally.purchases() - tally.answered() >= flow.mostUnanswered()) {
        due = System.nanoTime();
        break;
      }
      SplittableRandom own = random.split();
      int buyer = history.size() - (own.nextDouble() < COMES_BACK ? own.nextInt(RECENT_BUYERS) : 0);
      new Shopper(this, add(Math.max(0, buyer), draw(own), false), own).shop(flow.habits(), due);
      toCome.decrementAndGet();
      due += 1_000_000_000L / flow.perSecond();
    }
    long next = due;
    if (toCome.get() > 0) {
      after(1, () -> admit(flow, next));
    }
  }

  /** Mostly one unit, and sometimes as many as the limits allow, of any items. */
  private Integer[] draw(SplittableRandom own) {
    Integer[] units = nothing();
    int wanted = own.nextInt(4) == 0 ? own.nextInt(offer.limitPerBuyer()) + 1 : 1;
    for (int i = 0; i < wanted; i++) {
      int item = own.nextInt(units.length);
      units[item] = Math.min(units[item] + 1, offer.limitPerItem());
    }
    return units;
  }

  private Integer[] nothing() {
    Integer[] units = new Integer[offer.items()];
    Arrays.fill(units, 0);
    return units;
  }

  private Purchase add(int buyer, Integer[] units, boolean latecomer) {
    Basket basket = baskets.computeIfAbsent(new Basket(List.of(units)), same -> same);
    Purchase purchase = new Purchase(history.size(), buyer, basket, latecomer);
    history.add(purchase);
    tally.arrived();
    return purchase;
  }

  private <T> T onLoop(Supplier<T> work) {
    return Async.join(
        CompletableFuture.supplyAsync(work, task -> loop.runOnContext(now -> task.run())));
  }

  void note(Purchase purchase, Heard answer) {
    if (!closed) {
      tally.heard(answer);
      purchase.heard(answer.id() == null ? refusals.computeIfAbsent(answer, same -> same) : answer);
    }
  }

  void after(long millis, Runnable action) {
    loop.owner()
        .setTimer(
            Math.max(1, millis),
            timer -> {
              if (!closed) {
                action.run();
              }
            });
  }

  void entered() {
    present.incrementAndGet();
  }

  void left() {
    present.decrementAndGet();
  }

  Offer offer() {
    return offer;
  }

  Gateways gateways() {
    return gateways;
  }
}
