package dev.sluice.common.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.security.DigestException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;

/**
 * Derives ids, which are stored, so the derivation never changes. The sale's salt goes into every
 * hash: nobody can search for a name that collides with another buyer's. Not thread-safe.
 */
public final class Ids {
  private final MessageDigest sha256;
  private final ByteBuffer scratch = ByteBuffer.allocate(32);

  public Ids() {
    try {
      sha256 = MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every Java platform has SHA-256", e);
    }
  }

  public long buyer(Sale sale, String buyer) {
    return hash(sale.salt(), buyer);
  }

  /** The id for a buyer, given as the result of {@link #buyer}, and an idempotency key. */
  public ReservationId reservation(long buyer, String key) {
    return new ReservationId(buyer, hash(buyer, key));
  }

  private long hash(long salt, String text) {
    sha256.update(scratch.putLong(0, salt).array(), 0, Long.BYTES);
    sha256.update(text.getBytes(UTF_8));
    try {
      sha256.digest(scratch.array(), 0, scratch.capacity());
    } catch (DigestException e) {
      throw new IllegalStateException("The buffer holds a whole digest", e);
    }
    return scratch.getLong(0);
  }
}
