package dev.sluice.common.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Writes the fields of the packed formats, big-endian, into a growing array. */
public final class Packer {
  private ByteBuffer buffer;

  public Packer(int expectedBytes) {
    buffer = ByteBuffer.allocate(Math.max(expectedBytes, 16));
  }

  @CanIgnoreReturnValue
  public Packer u8(int value) {
    room(1).put((byte) value);
    return this;
  }

  @CanIgnoreReturnValue
  public Packer flag(boolean value) {
    return u8(value ? 1 : 0);
  }

  @CanIgnoreReturnValue
  public Packer u16(int value) {
    room(2).putShort((short) value);
    return this;
  }

  @CanIgnoreReturnValue
  public Packer i32(int value) {
    room(4).putInt(value);
    return this;
  }

  @CanIgnoreReturnValue
  public Packer i64(long value) {
    room(8).putLong(value);
    return this;
  }

  /** Seven bits a byte, lowest first. */
  @CanIgnoreReturnValue
  public Packer varint(long value) {
    ByteBuffer out = room(10);
    long rest = value;
    while ((rest & ~0x7FL) != 0) {
      out.put((byte) (rest | 0x80));
      rest >>>= 7;
    }
    out.put((byte) rest);
    return this;
  }

  /** The length in UTF-8 and then the bytes. No text is empty, so a length of 0 means none. */
  @CanIgnoreReturnValue
  public Packer text(@Nullable String value) {
    if (value == null) {
      return u8(0);
    }
    byte[] utf8 = value.getBytes(UTF_8);
    return varint(utf8.length).bytes(utf8);
  }

  @CanIgnoreReturnValue
  public Packer bytes(byte[] value) {
    room(value.length).put(value);
    return this;
  }

  public int size() {
    return buffer.position();
  }

  /** Starts again, in the same memory. */
  public void clear() {
    buffer.clear();
  }

  /** Overwrites the two bytes at {@code start} with the number of bytes written since then. */
  void closeU16(int start) {
    buffer.putShort(start, (short) (size() - start));
  }

  public byte[] toBytes() {
    return Arrays.copyOf(buffer.array(), size());
  }

  private ByteBuffer room(int bytes) {
    if (buffer.remaining() < bytes) {
      buffer = ByteBuffer.allocate(2 * buffer.capacity() + bytes).put(buffer.flip());
    }
    return buffer;
  }
}
