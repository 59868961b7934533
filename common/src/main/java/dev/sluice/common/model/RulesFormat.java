package dev.sluice.common.model;

import java.util.stream.IntStream;

/** Rules as they are packed in gates and journal entries. Scripts read the first five fields. */
public final class RulesFormat {
  private RulesFormat() {}

  public static void write(Packer out, Rules rules) {
    out.i64(rules.startsAt()).i64(rules.endsAt());
    out.flag(rules.paused()).flag(rules.allowList()).i64(rules.listId());
    out.u16(rules.limit()).u16(rules.itemLimits().size());
    rules.itemLimits().forEach(out::u16);
    out.i32(rules.holdSeconds()).i32(rules.maxHoldSeconds()).flag(rules.showStock());
  }

  public static Rules read(Unpacker in) {
    return new Rules(
        in.i64(),
        in.i64(),
        in.flag(),
        in.flag(),
        in.i64(),
        in.u16(),
        IntStream.range(0, in.u16()).mapToObj(item -> in.u16()).toList(),
        in.i32(),
        in.i32(),
        in.flag());
  }
}
