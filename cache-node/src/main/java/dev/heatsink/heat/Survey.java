package dev.heatsink.heat;

import dev.heatsink.core.link.Address;
import dev.heatsink.core.resp.Key;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Where the traffic of one loop, or of all of a node's, came from and went in the last second.
 * Nobody changes it.
 *
 * @param families by a key's first segment, as {@code tenant:}; empty for a key of one segment
 * @param prefixes by its first two, as {@code tenant:7:}, or by its family if it has no third
 */
public record Survey(
    Rates total,
    Map<Key, Rates> families,
    Map<Key, Rates> prefixes,
    Map<String, Rates> users,
    Map<Address, Rates> primaries,
    Latencies readLatencies,
    Latencies writeLatencies,
    List<Sdk> sdks) {

  public static final Survey NONE =
      new Survey(
          Rates.NONE,
          Map.of(),
          Map.of(),
          Map.of(),
          Map.of(),
          new Latencies(),
          new Latencies(),
          List.of());

  public Survey plus(Survey other) {
    return new Survey(
        total.plus(other.total),
        Rates.sum(families, other.families),
        Rates.sum(prefixes, other.prefixes),
        Rates.sum(users, other.users),
        Rates.sum(primaries, other.primaries),
        readLatencies.plus(other.readLatencies),
        writeLatencies.plus(other.writeLatencies),
        Stream.concat(sdks.stream(), other.sdks.stream()).toList());
  }
}
