package dev.heatsink.move;

import dev.heatsink.core.resp.Reply;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What a key holds, as DUMP gives it.
 *
 * @param payload null if there is no such key
 * @param expiresAt in Unix milliseconds, or 0 for never
 */
record Dump(@Nullable String payload, long expiresAt) {
  private static final Dump ABSENT = new Dump(null, 0);

  /** A format version and a checksum over it and the rest. */
  private static final int FOOTER_BYTES = 10;

  static List<Dump> read(Site site, List<String> keys) {
    List<Reply> payloads = site.onEach(keys, key -> List.of("DUMP", key));
    List<Reply> times = site.onEach(keys, key -> List.of("PEXPIRETIME", key));
    return IntStream.range(0, keys.size())
        .mapToObj(i -> of(payloads.get(i), times.get(i).integer()))
        .toList();
  }

  private static Dump of(Reply payload, long expiresAt) {
    return payload.isNil() || expiresAt == -2
        ? ABSENT
        : new Dump(payload.text(), Math.max(0, expiresAt));
  }

  /** Returns the command that makes a key hold just this. */
  List<String> restoring(String key) {
    return payload == null
        ? List.of("UNLINK", key)
        : List.of("RESTORE", key, Long.toString(expiresAt), payload, "REPLACE", "ABSTTL");
  }

  boolean hasBytesOf(Dump other) {
    return payload != null
        && other.payload != null
        && payload.length() == other.payload.length()
        && payload.regionMatches(0, other.payload, 0, payload.length() - FOOTER_BYTES);
  }

  /** Returns whether it is absent, or will be by then. */
  boolean isGoneBy(long unixMillis) {
    return payload == null || (expiresAt != 0 && expiresAt <= unixMillis);
  }

  /** Goes by the payload's type byte, and takes one that is newer than Redis 8.0 for a stream's. */
  boolean mayBeStream() {
    int type = payload == null ? 0 : payload.charAt(0);
    return type == 15 || type == 19 || type == 21 || type > 25;
  }
}
