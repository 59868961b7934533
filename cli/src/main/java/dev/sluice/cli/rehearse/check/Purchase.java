package dev.sluice.cli.rehearse.check;

import java.util.List;
import java.util.function.Predicate;

/** One idempotency key, and all that its client was told. One thread writes it. */
public final class Purchase {
  private final int number;
  private final int buyer;
  private final Basket basket;
  private final boolean latecomer;
  private List<Heard> answers = List.of();
  private int callsOpen;

  /**
   * A purchase that has not been sent yet.
   *
   * @param number its place in the history, which it also sends as its key and its reference
   * @param latecomer whether it comes after all else has settled, for a unit that is free
   */
  public Purchase(int number, int buyer, Basket basket, boolean latecomer) {
    this.number = number;
    this.buyer = buyer;
    this.basket = basket;
    this.latecomer = latecomer;
  }

  public int number() {
    return number;
  }

  public String buyer() {
    return "buyer-" + buyer;
  }

  public Basket basket() {
    return basket;
  }

  /** Notes that a call has begun, which is repeated until it has a conclusive answer. */
  public void opened() {
    callsOpen++;
  }

  public void closed() {
    callsOpen--;
  }

  /** Notes an answer. One that was heard before tells nothing new, and takes no more memory. */
  public void heard(Heard answer) {
    if (!answers.contains(answer)) {
      Heard[] more = answers.toArray(new Heard[answers.size() + 1]);
      more[answers.size()] = answer;
      answers = List.of(more);
    }
  }

  public List<Heard> answers() {
    return answers;
  }

  boolean latecomer() {
    return latecomer;
  }

  boolean unanswered() {
    return callsOpen > 0;
  }

  boolean wasTold(Predicate<Heard> what) {
    for (Heard answer : answers) {
      if (what.test(answer)) {
        return true;
      }
    }
    return false;
  }

  boolean accepted() {
    return wasTold(answer -> answer.call().buys() && answer.success());
  }

  @Override
  public String toString() {
    return "purchase " + number + " " + answers;
  }
}
