package dev.sluice.reserver;

import com.google.common.hash.Hashing;
import com.google.common.primitives.Bytes;
import dev.sluice.common.model.Packer;
import dev.sluice.common.model.Sale;
import dev.sluice.common.model.Unpacker;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.IntStream;

/** A sale's description in the catalog. */
final class SaleFormat {
  private static final int FORMAT = 1;

  private SaleFormat() {}

  static byte[] encode(Sale sale) {
    Packer out = new Packer(256).u8(FORMAT).text(sale.id()).i64(sale.key()).i64(sale.salt());
    out.u16(sale.skus().size());
    sale.skus().forEach(out::text);
    out.u8(sale.lanes().size());
    sale.lanes().forEach(lane -> out.u16(lane.partition()));
    byte[] body = out.flag(sale.rehearsal()).toBytes();
    return Bytes.concat(body, Hashing.crc32c().hashBytes(body).asBytes());
  }

  /** Empty unless {@link #encode} wrote these bytes. */
  static Optional<Sale> decode(byte[] bytes) {
    try {
      Unpacker in = new Unpacker(bytes, 1, bytes.length);
      Sale sale =
          new Sale(
              in.text(),
              in.i64(),
              in.i64(),
              IntStream.range(0, in.u16()).mapToObj(item -> in.text()).toList(),
              IntStream.range(0, in.u8()).mapToObj(lane -> in.u16()).toList(),
              in.flag());
      return Optional.of(sale).filter(read -> Arrays.equals(encode(read), bytes));
    } catch (RuntimeException e) {
      return Optional.empty();
    }
  }
}
