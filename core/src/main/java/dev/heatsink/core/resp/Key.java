package dev.heatsink.core.resp;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import java.security.SecureRandom;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Bytes with their hash, as a map key. A {@linkplain #probe probe} is pointed at bytes where they
 * lie, so that a lookup allocates nothing; only its {@link #copy} may be stored.
 */
public final class Key {
  // The secret seed keeps clients from choosing keys that collide.
  private static final Hasher64 HASHER = Hashing.komihash5_0(new SecureRandom().nextLong());
  private static final byte[] NOTHING = {};

  private byte[] data;
  private int from;
  private int to;
  private long hash;

  private Key(byte[] data, long hash) {
    this.data = data;
    this.to = data.length;
    this.hash = hash;
  }

  /** Returns a key over {@code bytes}, which must not change afterwards. */
  public static Key of(byte[] bytes) {
    return new Key(bytes, HASHER.hashBytesToLong(bytes));
  }

  /** Returns a key for one thread to point at one place after another. */
  public static Key probe() {
    return of(NOTHING);
  }

  public Key pointAt(Command command, int argument) {
    return pointAt(command.data(), command.from(argument), command.to(argument));
  }

  @SuppressWarnings("ReferenceEquality")
  public Key pointAt(byte[] data, int from, int to) {
    if (this.data != data) { // spares the collector's write barrier
      this.data = data;
    }
    this.from = from;
    this.to = to;
    hash = HASHER.hashBytesToLong(data, from, to - from);
    return this;
  }

  /** Lets go of the bytes that a probe was last pointed at, which may be many. */
  public void release() {
    data = NOTHING;
    from = 0;
    to = 0;
  }

  public Key copy() {
    return new Key(bytes(), hash);
  }

  public byte[] bytes() {
    return Arrays.copyOfRange(data, from, to);
  }

  public int length() {
    return to - from;
  }

  /** Returns a well-mixed hash, which differs from one process to the next. */
  public long hash() {
    return hash;
  }

  /** Returns whether it has these bytes, without hashing them. */
  public boolean matches(byte[] bytes, int start, int end) {
    return Arrays.equals(data, from, to, bytes, start, end);
  }

  public boolean startsWith(byte[] prefix) {
    return prefix.length <= length()
        && Arrays.equals(data, from, from + prefix.length, prefix, 0, prefix.length);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Key key
        && hash == key.hash
        && Arrays.equals(data, from, to, key.data, key.from, key.to);
  }

  @Override
  public int hashCode() {
    return (int) hash;
  }
}
