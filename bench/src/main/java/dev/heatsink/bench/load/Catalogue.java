package dev.heatsink.bench.load;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.heatsink.core.route.HashSlot;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;

/** Keys with values of 100 bytes, for a client that routes by slot, and ways to choose them. */
public final class Catalogue {
  private static final int VALUE_BYTES = 100;
  private static final int FILL_DEPTH = 1024;

  /** A key's GET, and its slot. */
  record Read(Exchange exchange, int slot) {}

  /** Chooses the number of the next key. */
  public interface Popularity extends ToIntFunction<SplittableRandom> {}

  private final Keys keys;
  private final List<Read> reads;

  public Catalogue(int count) {
    keys = new Keys("item", count, 0, VALUE_BYTES);
    reads =
        IntStream.range(0, count)
            .mapToObj(key ->
                new Read(
                    Exchange.get(keys.name(key), keys.value(key)),
                    HashSlot.of(keys.name(key).getBytes(ISO_8859_1))))
            .toList();
  }

  /** Writes the keys to primaries that own equal ranges of slots, in this order. */
  public void fill(List<Integer> ports) {
    for (int primary = 0; primary < ports.size(); primary++) {
      int first = HashSlot.COUNT * primary / ports.size();
      int end = HashSlot.COUNT * (primary + 1) / ports.size();
      LoadGenerator.sendOnce(
          ports.get(primary),
          FILL_DEPTH,
          IntStream.range(0, reads.size())
              .filter(key -> first <= read(key).slot() && read(key).slot() < end)
              .mapToObj(key -> Exchange.set(keys.name(key), keys.value(key)))
              .toList());
    }
  }

  /** Zipf over all keys, where a skew of zero is uniform. Each call picks another hot set. */
  public Popularity zipf(double skew, SplittableRandom hotSets) {
    Zipf ranks = new Zipf(reads.size(), skew);
    int hottest = hotSets.nextInt(reads.size());
    return random -> (hottest + ranks.next(random)) % reads.size();
  }

  /** Gives one key this part of the reads, and the others what is left. */
  public static Popularity withHotKey(double part, Popularity rest) {
    return random -> random.nextDouble() < part ? 0 : rest.applyAsInt(random);
  }

  Read read(int key) {
    return reads.get(key);
  }
}
