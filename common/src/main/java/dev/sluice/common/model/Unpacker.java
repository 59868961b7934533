package dev.sluice.common.model;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Reads what a {@link Packer} wrote. Bytes that end early give a runtime exception. */
public final class Unpacker {
  private final ByteBuffer buffer;

  public Unpacker(byte[] bytes) {
    this(bytes, 0, bytes.length);
  }

  public Unpacker(byte[] bytes, int from, int to) {
    buffer = ByteBuffer.wrap(bytes, from, to - from);
  }

  public boolean hasMore() {
    return buffer.hasRemaining();
  }

  public int position() {
    return buffer.position();
  }

  public int u8() {
    return buffer.get() & 0xFF;
  }

  public boolean flag() {
    return u8() != 0;
  }

  public int u16() {
    return buffer.getShort() & 0xFFFF;
  }

  public int i32() {
    return buffer.getInt();
  }

  public long i64() {
    return buffer.getLong();
  }

  public long varint() {
    long value = 0;
    for (int shift = 0; ; shift += 7) {
      int next = u8();
      value |= (long) (next & 0x7F) << shift;
      if (next < 0x80) {
        return value;
      }
    }
  }

  public int count() {
    return Math.toIntExact(varint());
  }

  public @Nullable String optionalText() {
    int length = count();
    int start = buffer.position();
    buffer.position(start + length);
    return length == 0 ? null : new String(buffer.array(), start, length, UTF_8);
  }

  public String text() {
    return requireNonNull(optionalText(), "a required text is empty");
  }
}
