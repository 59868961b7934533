package dev.sluice.reserver;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.hash.Hashing;
import dev.sluice.common.model.Head;
import dev.sluice.common.model.Packer;
import dev.sluice.common.model.ReservationId;
import dev.sluice.common.model.Unpacker;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** How the scripts' arguments are packed. */
final class Packing {
  static final byte[] NONE = {};

  private static final int HEAD_BYTES = 20;

  private Packing() {}

  static byte[] text(Object value) {
    return value.toString().getBytes(ISO_8859_1);
  }

  static byte[] flag(boolean value) {
    return new byte[] {(byte) (value ? '1' : '0')};
  }

  static byte[] token() {
    return text(HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong()));
  }

  /** The checksum tells a head that was edited from one that the ledger has lost. */
  static byte[] head(Head head) {
    ByteBuffer bytes =
        ByteBuffer.allocate(HEAD_BYTES).putLong(head.version()).putLong(head.stamp());
    return bytes.putInt(Hashing.crc32c().hashBytes(bytes.array(), 0, 16).asInt()).array();
  }

  /** Null unless {@link #head(Head)} wrote these bytes. */
  static @Nullable Head head(byte[] bytes) {
    if (bytes.length != HEAD_BYTES) {
      return null;
    }
    Unpacker in = new Unpacker(bytes);
    Head head = new Head(in.i64(), in.i64());
    return Arrays.equals(bytes, head(head)) ? head : null;
  }

  static byte[] ids(Collection<ReservationId> ids) {
    Packer out = new Packer(ids.size() * ReservationId.BYTES);
    ids.forEach(id -> out.i64(id.buyer()).i64(id.key()));
    return out.toBytes();
  }

  /** Units by item. */
  static byte[] amounts(Map<Integer, Integer> units) {
    Packer out = new Packer(6 * units.size());
    units.forEach((item, amount) -> out.u16(item).i32(amount));
    return out.toBytes();
  }

  static Map<Integer, Integer> amounts(Unpacker in) {
    Map<Integer, Integer> units = new HashMap<>();
    while (in.hasMore()) {
      units.put(in.u16(), in.i32());
    }
    return units;
  }
}
