package dev.sluice.ledger;

import com.google.common.hash.Hashing;
import dev.sluice.common.model.Packer;
import dev.sluice.common.model.Rules;
import dev.sluice.common.model.RulesFormat;
import java.util.List;

/**
 * A sale that an operator has asked for.
 *
 * @param rules with a start of 0 for "now"
 */
public record SaleDraft(
    String id, List<String> skus, List<Integer> stock, int lanes, boolean rehearsal, Rules rules) {

  /** Equal for equal drafts, in every release. */
  String digest() {
    Packer out = new Packer(256).u8(lanes).flag(rehearsal);
    RulesFormat.write(out, rules);
    for (int item = 0; item < skus.size(); item++) {
      out.text(skus.get(item)).i32(stock.get(item));
    }
    return Hashing.sha256().hashBytes(out.toBytes()).toString();
  }
}
