package dev.heatsink.analysis;

import static dev.heatsink.core.copy.Copy.LIFETIME_NANOS;

import dev.heatsink.core.copy.Credit;
import dev.heatsink.core.resp.Key;
import dev.heatsink.heat.Warmth;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Which reads exact copies would answer. The node's {@link Warmth} picks the keys. A copy's life
 * and a key's account follow {@code Copies} and {@code Entry}, which cannot run without a link.
 */
final class CopyModel {
  /** What becomes of a read. A fill that begins a version costs two more commands. */
  enum Outcome {
    HIT,
    FORWARDED,
    FILL,
    FIRST_FILL
  }

  private static final long KNOWN_NANOS = 2 * LIFETIME_NANOS;
  private static final int MOST_KEYS = 65_536;
  private static final int MOST_COPIES = 4 * MOST_KEYS;

  private static final class Account {
    int credit = Credit.FIRST;
    long version;
    long endsAt;
    long filledAt;

    void add(int amount) {
      credit = Credit.add(credit, amount);
    }
  }

  private final Warmth warmth;
  private final Map<Long, Account> accounts = latest(MOST_KEYS);

  /** For each read of a key, the version in which it was last fetched. */
  private final Map<Long, Long> copies = latest(MOST_COPIES);

  private long versions;

  CopyModel(Warmth warmth) {
    this.warmth = warmth;
  }

  /** Returns a map that keeps only the entries that were used last. */
  static <K, V> Map<K, V> latest(int most) {
    return new LinkedHashMap<>(16, 0.75f, true) {
      @Override
      protected boolean removeEldestEntry(Map.Entry<K, V> eldest) {
        return size() > most;
      }
    };
  }

  /**
   * Takes a read.
   *
   * @param id tells the key from all others, in all databases
   * @param read tells this read of it from all others
   * @param keys how many keys the command reads
   */
  Outcome read(Key key, long id, long read, int keys, long now) {
    Account account = accounts.get(id);
    if (account == null || now - account.filledAt > KNOWN_NANOS) {
      if (!warmth.countRead(key, keys) || !warmth.mayOutliveWrites(key)) {
        return Outcome.FORWARDED;
      }
      account = new Account();
      accounts.put(id, account);
    }
    boolean open = now < account.endsAt;
    if (open && copies.getOrDefault(read, 0L) == account.version) {
      account.add(Credit.COMMAND / Math.min(keys, 8));
      return Outcome.HIT;
    }
    if (account.credit < 0) {
      account.add(1);
      return Outcome.FORWARDED;
    }
    if (!open) {
      account.version = ++versions;
      account.endsAt = now + LIFETIME_NANOS;
    }
    account.add(open ? -Credit.VARIANT_COST : -Credit.VERSION_COST);
    account.filledAt = now;
    copies.put(read, account.version);
    return open ? Outcome.FILL : Outcome.FIRST_FILL;
  }

  void write(long id) {
    Account account = accounts.get(id);
    if (account != null) {
      account.endsAt = 0;
    }
  }

  void flush() {
    accounts.clear();
  }
}
