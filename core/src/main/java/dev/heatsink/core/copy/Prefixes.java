package dev.heatsink.core.copy;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.heatsink.core.resp.Command;
import dev.heatsink.core.resp.Key;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Values by key prefix, of which the longest wins. It is immutable, and a lookup makes nothing. */
public final class Prefixes<T> {
  private final byte[][] longestFirst;
  private final List<T> values;

  private Prefixes(Map<String, T> byPrefix, Function<String, byte[]> bytes) {
    List<String> sorted =
        byPrefix.keySet().stream()
            .sorted(Comparator.comparingInt(prefix -> -bytes.apply(prefix).length))
            .toList();
    longestFirst = sorted.stream().map(bytes).toArray(byte[][]::new);
    values = sorted.stream().map(byPrefix::get).toList();
  }

  /** Takes prefixes as people write them, which stand for their UTF-8. */
  public static <T> Prefixes<T> ofText(Map<String, T> byPrefix) {
    return new Prefixes<>(byPrefix, prefix -> prefix.getBytes(UTF_8));
  }

  /** Takes prefixes that have one char for each byte. */
  public static <T> Prefixes<T> ofBytes(Map<String, T> byPrefix) {
    return new Prefixes<>(byPrefix, prefix -> prefix.getBytes(ISO_8859_1));
  }

  public @Nullable T find(Key key) {
    for (int i = 0; i < longestFirst.length; i++) {
      if (key.startsWith(longestFirst[i])) {
        return values.get(i);
      }
    }
    return null;
  }

  /** Looks a key up where it lies, which spares hashing it. */
  public @Nullable T find(Command command, int argument) {
    int from = command.from(argument);
    for (int i = 0; i < longestFirst.length; i++) {
      byte[] prefix = longestFirst[i];
      if (prefix.length <= command.length(argument)
          && Arrays.equals(command.data(), from, from + prefix.length, prefix, 0, prefix.length)) {
        return values.get(i);
      }
    }
    return null;
  }
}
