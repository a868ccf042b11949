package dev.heatsink.heat;

import dev.heatsink.command.Spec;
import dev.heatsink.core.link.Address;
import dev.heatsink.core.resp.Key;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Sums one loop's samples by prefix, user and primary, and those of the busiest keys by caller and
 * command: a giant tenant trips no count of a single key. The loop owns it.
 */
final class Sources {
  private static final long SECOND = TimeUnit.SECONDS.toNanos(1);
  private static final int MAX_NAMES = 512;
  private static final int MAX_CALLERS = 64;
  private static final int MAX_COMMANDS = 16;
  private static final int MAX_PREFIX_BYTES = 96;
  private static final byte SEPARATOR = ':';

  private static final class Profile {
    final Totals<Caller> callers = new Totals<>(MAX_CALLERS);
    final Totals<Spec> commands = new Totals<>(MAX_COMMANDS);

    void rotate() {
      callers.rotate();
      commands.rotate();
    }
  }

  private final Totals<Key> families = new Totals<>(MAX_NAMES, Key::copy);
  private final Totals<Key> prefixes = new Totals<>(MAX_NAMES, Key::copy);
  private final Totals<String> users = new Totals<>(MAX_NAMES);
  private final Totals<Address> primaries = new Totals<>(MAX_NAMES);
  private final Map<Key, Profile> profiles = new HashMap<>();
  private final Key probe = Key.probe();
  private Tally total = new Tally();
  private Tally totalBefore = new Tally();
  private long secondBegan;

  Sources(long now) {
    secondBegan = now;
  }

  /** Counts a sample in all that names no key. */
  void addToTotals(Caller caller, @Nullable Address primary, Tally sample) {
    total.add(sample);
    users.add(caller.user(), sample);
    if (primary != null) {
      primaries.add(primary, sample);
    }
  }

  /** Counts a sample for its key and prefixes. {@code name} is the key's bytes. */
  void addByName(Key key, byte[] name, Spec spec, Caller caller, Tally sample) {
    int family = segmentEnd(name, 0);
    int prefix = family == 0 ? 0 : segmentEnd(name, family);
    families.add(probe.pointAt(name, 0, family), sample);
    prefixes.add(prefix == family ? probe : probe.pointAt(name, 0, prefix), sample);
    Profile profile = profiles.get(key);
    if (profile != null) {
      profile.callers.add(caller, sample);
      profile.commands.add(spec, sample);
    }
  }

  /** Follows the callers of these keys from now on, and of no others. */
  void follow(Set<Key> keys) {
    profiles.keySet().retainAll(keys);
    keys.forEach(key -> profiles.computeIfAbsent(key, _ -> new Profile()));
  }

  /** Lets time pass. After two seconds nothing is left, however long it has been. */
  void age(long now) {
    long ended = (now - secondBegan) / SECOND;
    secondBegan += ended * SECOND;
    for (long i = 0; i < Math.min(ended, 2); i++) {
      List.of(families, prefixes, users, primaries).forEach(Totals::rotate);
      profiles.values().forEach(Profile::rotate);
      totalBefore = total;
      total = new Tally();
    }
  }

  Usage usageOf(Key key, long now) {
    Profile profile = profiles.get(key);
    double fade = fade(now);
    return profile == null
        ? Usage.UNKNOWN
        : new Usage(profile.callers.rates(fade), profile.commands.rates(fade));
  }

  Survey survey(long now, Latencies reads, Latencies writes, List<Sdk> sdks) {
    double fade = fade(now);
    return new Survey(
        total.overOneSecond().plus(totalBefore.overOneSecond(), fade),
        families.rates(fade),
        prefixes.rates(fade),
        users.rates(fade),
        primaries.rates(fade),
        reads,
        writes,
        sdks);
  }

  private double fade(long now) {
    age(now);
    return 1 - (double) (now - secondBegan) / SECOND;
  }

  /** Returns where the next segment ends, or {@code from} if it is the last: no prefix is a key. */
  private static int segmentEnd(byte[] key, int from) {
    int limit = Math.min(key.length - 1, MAX_PREFIX_BYTES);
    for (int at = from; at < limit; at++) {
      if (key[at] == SEPARATOR) {
        return at + 1;
      }
    }
    return from;
  }
}
