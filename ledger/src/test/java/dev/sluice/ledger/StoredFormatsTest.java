package dev.sluice.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.hash.Hashing;
import com.google.common.primitives.Bytes;
import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import dev.sluice.common.model.Claim;
import dev.sluice.common.model.Command;
import dev.sluice.common.model.Entry;
import dev.sluice.common.model.Head;
import dev.sluice.common.model.Ids;
import dev.sluice.common.model.Line;
import dev.sluice.common.model.Reservation;
import dev.sluice.common.model.ReservationId;
import dev.sluice.common.model.Rules;
import dev.sluice.common.model.Sale;
import dev.sluice.common.model.Stock;
import dev.sluice.common.queue.CommandFormat;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Bytes as release 0.1.0 stores them. Every later release must read them the same. */
class StoredFormatsTest {
  private static final HexFormat HEX = HexFormat.of();
  private static final ReservationId ID = new ReservationId(1, -2);
  private static final Claim CLAIM =
      new Claim(ID, "u", List.of(new Line(3, 2, 4)), "r", 5, 60, 1_000);
  private static final String CLAIM_START = "0000000000000001 fffffffffffffffe";
  private static final String CLAIM_REST = "01 0005 000300020004 0175 0172 3c e807";

  private static byte[] bytes(String... parts) {
    return HEX.parseHex(String.join("", parts).replace(" ", ""));
  }

  @Test
  void aCommandRecordOfFormatOneOpens() {
    byte[] body =
        bytes("534c 01 0000000000000040 02 0173 0023", CLAIM_START, "00", CLAIM_REST, "0170");
    byte[] record = Bytes.concat(body, Ints.toByteArray(Hashing.crc32c().hashBytes(body).asInt()));
    assertThat(CommandFormat.decode(record))
        .isEqualTo(
            new CommandFormat.Commands(
                64, List.of(new Command(Command.Kind.CONFIRM, CLAIM, "s", 0, "p"))));
  }

  @Test
  void aJournalEntryOfFormatOneOpens() {
    byte[] body =
        bytes(
            "01 0000000000000009",
            "01 0000000000000005 0000000000000000 00 01 0000000000000007 0005 0001 0004 0000003c 00000078 01",
            "01 03 0a0000 0a0200",
            "0173 002c",
            CLAIM_START,
            "01",
            CLAIM_REST,
            "01 00 03 c3a907 00 00 00");
    assertThat(
            EntryFormat.decode(
                64, new Head(2, 20), 10, 1_001, Entry.Cause.COMMANDS, "worker", body))
        .returns(9L, Entry::parity)
        .returns(new Rules(5, 0, false, true, 7, 5, List.of(4), 60, 120, true), Entry::rules)
        .returns(
            List.of(new Entry.StockChange(3, new Stock(10, 0, 0), new Stock(10, 2, 0))),
            Entry::stock)
        .returns(List.of(new Entry.Change(Reservation.granted(CLAIM, 1_001), "s")), Entry::changes);
  }

  @Test
  void anIdIsTwoSaltedHashes() {
    Ids ids = new Ids();
    long buyer = sha256(7, "Zoë");
    assertThat(
            ids.reservation(
                ids.buyer(new Sale("s", 64, 7, List.of("a"), List.of(0), false), "Zoë"), "k"))
        .isEqualTo(new ReservationId(buyer, sha256(buyer, "k")));
  }

  private static long sha256(long salt, String text) {
    return Longs.fromByteArray(
        Hashing.sha256()
            .hashBytes(Bytes.concat(Longs.toByteArray(salt), text.getBytes(UTF_8)))
            .asBytes());
  }
}
