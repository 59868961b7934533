package dev.sluice.cli.rehearse.crowd;

import static java.util.Objects.requireNonNull;

import dev.sluice.cli.rehearse.check.Call;
import dev.sluice.cli.rehearse.check.Heard;
import dev.sluice.cli.rehearse.check.Purchase;
import dev.sluice.cli.rehearse.check.Stage;
import io.vertx.core.Future;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.Consumer;

/** The client of one purchase. It repeats each call until the answer is conclusive. */
final class Shopper {
  private static final double WAITS = 0.1;
  private static final double CLICKS_TWICE = 0.03;
  private static final double ASKS_AGAIN = 0.1;
  private static final int ASKS_AGAIN_MILLIS = 2000;
  private static final int PROBE_RETRY_MILLIS = 100;

  private final Crowd crowd;
  private final Purchase purchase;
  private final SplittableRandom random;
  private int pinnedGateway = -1;
  private int tasks;

  Shopper(Crowd crowd, Purchase purchase, SplittableRandom random) {
    this.crowd = crowd;
    this.purchase = purchase;
    this.random = random;
  }

  /** Buys, and then follows the plan. Every choice is drawn first, so that answers change none. */
  void shop(Habits habits, long dueNanos) {
    Habits.Plan plan = habits.draw(random);
    boolean waits = random.nextDouble() < WAITS;
    boolean twice = random.nextDouble() < CLICKS_TWICE;
    boolean again = random.nextDouble() < ASKS_AGAIN;
    long hold = crowd.offer().holdSeconds() * 1000L;
    long thinks =
        plan == Habits.Plan.PAY_AT_DEADLINE
            ? hold + random.nextLong(-300, 300)
            : random.nextLong(hold / 2 + 1);
    long rethinks = random.nextLong(Math.min(hold, ASKS_AGAIN_MILLIS) + 1);
    Request request = Request.buy(Call.BUY, crowd.offer(), purchase, waits);
    if (twice) {
      begin();
      attempt(request).onSuccess(answer -> end());
    }
    insist(
        request,
        dueNanos,
        answer -> {
          if (answer.success()) {
            if (plan != Habits.Plan.WALK_AWAY) {
              after(thinks, () -> follow(plan, requireNonNull(answer.id())));
            }
            if (again) {
              after(
                  rethinks,
                  () ->
                      insist(
                          Request.buy(Call.BUY_AGAIN, crowd.offer(), purchase, false),
                          System.nanoTime(),
                          last -> {}));
            }
          }
        });
  }

  /** Buys from one gateway until it gives a verdict or a refusal, and pays. */
  void probe(int gateway, Runnable decided) {
    pinnedGateway = gateway;
    insist(
        Request.buy(Call.BUY, crowd.offer(), purchase, true),
        System.nanoTime(),
        answer -> {
          decided.run();
          if (answer.success()) {
            follow(Habits.Plan.PAY, requireNonNull(answer.id()));
          }
        });
  }

  private void follow(Habits.Plan plan, String id) {
    switch (plan) {
      case PAY, PAY_AT_DEADLINE -> change(id, Call.CONFIRM);
      case CANCEL -> change(id, Call.CANCEL);
      case PAY_THEN_REFUND -> change(id, Call.CONFIRM, Call.REFUND);
      case EXTEND_THEN_PAY -> change(id, Call.EXTEND, Call.CONFIRM);
      case PAY_AND_CANCEL -> {
        change(id, Call.CONFIRM);
        change(id, Call.CANCEL);
      }
      case WALK_AWAY -> {}
    }
  }

  /** Makes the calls one after the other. */
  private void change(String id, Call... calls) {
    if (calls.length > 0) {
      insist(
          Request.change(calls[0], crowd.offer(), id),
          System.nanoTime(),
          answer -> change(id, Arrays.copyOfRange(calls, 1, calls.length)));
    }
  }

  private void insist(Request request, long dueNanos, Consumer<Heard> then) {
    begin();
    purchase.opened();
    attempt(request)
        .onSuccess(
            answer -> {
              boolean probing = pinnedGateway >= 0;
              if (answer.inconclusive() || (probing && answer.stage() == Stage.QUEUED)) {
                purchase.opened();
                after(
                    probing ? PROBE_RETRY_MILLIS : random.nextLong(500, 1500),
                    () -> {
                      purchase.closed();
                      insist(request, dueNanos, then);
                    });
              } else {
                crowd.tally().concluded(request, answer, dueNanos);
                then.accept(answer);
              }
              purchase.closed();
              end();
            });
  }

  private Future<Heard> attempt(Request request) {
    Gateways gateways = crowd.gateways();
    return gateways
        .send(pinnedGateway >= 0 ? pinnedGateway : gateways.next(), request)
        .onSuccess(answer -> crowd.note(purchase, answer));
  }

  private void after(long millis, Runnable action) {
    begin();
    crowd.after(
        millis,
        () -> {
          action.run();
          end();
        });
  }

  private void begin() {
    if (tasks++ == 0) {
      crowd.entered();
    }
  }

  private void end() {
    if (--tasks == 0) {
      crowd.left();
    }
  }
}
