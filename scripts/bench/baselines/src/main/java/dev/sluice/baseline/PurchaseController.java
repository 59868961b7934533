package dev.sluice.baseline;

import java.util.List;
import java.util.Locale;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RestController;

/** Takes the same request as Sluice's gateway. */
@RestController
class PurchaseController {
  record Purchase(String buyer, List<Order.Line> items) {
    boolean valid() {
      return buyer != null
          && items != null
          && !items.isEmpty()
          && items.stream().allMatch(line -> line.sku() != null && line.quantity() > 0);
    }
  }

  record Refusal(String code) {}

  private final Checkout checkout;

  PurchaseController(Checkout checkout) {
    this.checkout = checkout;
  }

  @PostMapping("/v1/sales/{sale}/reservations")
  ResponseEntity<Object> buy(
      @PathVariable String sale,
      @RequestHeader("Idempotency-Key") String key,
      @RequestBody Purchase purchase) {
    if (!purchase.valid()) {
      return reply(HttpStatus.BAD_REQUEST, new Refusal("invalid_request"));
    }
    Order order = new Order(sale, purchase.buyer(), key, purchase.items());
    Outcome outcome = checkout.buy(order);
    return outcome == Outcome.ACCEPTED
        ? reply(HttpStatus.ACCEPTED, order)
        : reply(HttpStatus.CONFLICT, new Refusal(outcome.name().toLowerCase(Locale.ROOT)));
  }

  /** Naming the type spares Spring the content negotiation. */
  private static ResponseEntity<Object> reply(HttpStatus status, Object body) {
    return ResponseEntity.status(status).contentType(MediaType.APPLICATION_JSON).body(body);
  }
}
