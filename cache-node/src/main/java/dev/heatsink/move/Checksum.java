package dev.heatsink.move;

import com.dynatrace.hash4j.hashing.HashStream64;
import com.dynatrace.hash4j.hashing.Hashing;
import dev.heatsink.core.resp.Reply;
import java.util.List;
import java.util.OptionalLong;

/**
 * Sums up what a key means, where two servers store it in different bytes: each orders a hash table
 * in its own way, and chooses encodings by its version and settings.
 */
final class Checksum {
  private Checksum() {}

  /** Returns nothing for a module's type, which only its bytes can tell apart. */
  static OptionalLong of(Site site, String key) {
    String type = site.on("TYPE", key).text();
    Reply content =
        switch (type) {
          case "string" -> site.on("GET", key);
          case "hash" -> site.on("HGETALL", key);
          case "set" -> site.on("SMEMBERS", key);
          case "zset" -> site.on("ZRANGE", key, "0", "-1", "WITHSCORES");
          case "list" -> site.on("LRANGE", key, "0", "-1");
          case "stream" -> site.on("XRANGE", key, "-", "+");
          default -> null;
        };
    return content == null ? OptionalLong.empty() : OptionalLong.of(type.hashCode() + of(content));
  }

  private static long of(Reply reply) {
    List<Reply> parts = reply.elements();
    long sum = 0;
    switch (reply.type()) {
      case '*' -> sum = inOrder(parts);
      case '~' -> sum = parts.stream().mapToLong(Checksum::of).sum();
      case '%' -> {
        for (int i = 0; i < parts.size(); i += 2) {
          sum += inOrder(parts.subList(i, i + 2));
        }
      }
      // Versions print one score with different numbers of digits.
      case ',' ->
          sum =
              Double.doubleToLongBits(
                  0.0 + Double.parseDouble(reply.text().replace("inf", "Infinity")));
      default -> sum = Hashing.komihash5_0().hashBytesToLong(reply.bytes());
    }
    return sum;
  }

  private static long inOrder(List<Reply> parts) {
    HashStream64 hash = Hashing.komihash5_0().hashStream();
    parts.forEach(part -> hash.putLong(of(part)));
    return hash.getAsLong();
  }
}
