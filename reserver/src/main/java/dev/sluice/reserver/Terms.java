package dev.sluice.reserver;

import com.google.common.hash.Hashing;
import com.google.common.primitives.Bytes;
import com.google.common.primitives.Longs;
import dev.sluice.common.model.Packer;
import dev.sluice.common.model.Rules;
import dev.sluice.common.model.RulesFormat;
import dev.sluice.common.model.Unpacker;
import org.jspecify.annotations.Nullable;

/**
 * A gate's rules, with a tag that changes whenever they do. A claim names the tag that it was made
 * on, so a gateway may keep the rules for as long as it likes.
 */
public record Terms(long tag, Rules rules) {
  static byte[] pack(Rules rules) {
    Packer out = new Packer(64);
    RulesFormat.write(out, rules);
    byte[] packed = out.toBytes();
    return Bytes.concat(
        Longs.toByteArray(Hashing.farmHashFingerprint64().hashBytes(packed).asLong()), packed);
  }

  static Terms unpack(byte[] bytes) {
    Unpacker in = new Unpacker(bytes);
    return new Terms(in.i64(), RulesFormat.read(in));
  }

  static byte[] tagOf(@Nullable Terms terms) {
    return terms == null ? Packing.NONE : Longs.toByteArray(terms.tag);
  }
}
