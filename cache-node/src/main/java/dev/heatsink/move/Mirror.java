package dev.heatsink.move;

import dev.heatsink.core.resp.Reply;
import dev.heatsink.rules.RuleException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Gatherers;
import java.util.stream.Stream;

/**
 * Makes a move's keys the same in the target as in the source, and keeps them so while they change.
 * It holds one batch of values at a time, and the names of changed keys. The mover's thread owns
 * it.
 *
 * <p>Once both ends have been compared key by key, only an announced change can make them differ.
 * So the fence has to wait for those keys alone, however many others there are.
 */
@SuppressWarnings("NonAtomicVolatileUpdate") // only this thread writes the progress
final class Mirror {
  /** How far the clocks of the two ends and this one may differ. */
  static final long SKEW_MILLIS = 2000;

  private static final int BATCH_KEYS = 2000;
  private static final int BATCH_BYTES = 4 << 20;
  private static final int MOST_STREAMS = 10_000;
  private static final int LAST_ROUNDS = 5;

  /** A hot key is copied again once in this time, however often it changes. */
  private static final long CATCH_UP_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

  private final Site source;
  private final Site target;
  private final Sweep sweep;
  private final Progress progress;
  private final Changes changed;
  private final Changes tampered;

  /** Redis announces no change to a stream's consumer groups, so streams are copied last. */
  private final Set<String> streams = new HashSet<>();

  private long caughtUpAt = System.nanoTime();

  Mirror(Site source, Site target, Sweep sweep) {
    this.source = source;
    this.target = target;
    this.sweep = sweep;
    progress = sweep.progress();
    changed = new Changes(sweep.keys());
    tampered = new Changes(sweep.keys());
    source.follow(sweep.prefix(), changed);
  }

  void copyAll() {
    sweepAndFollow(source, "copying", page -> progress.copied += copy(page));
  }

  /** Deletes from the target what an earlier move or attempt has left, and the source lacks. */
  void prune() {
    sweepAndFollow(target, "deleting outdated keys", page -> copy(absentAtSource(page)));
  }

  /** Throws unless both ends have the same keys with the same values, but for known changes. */
  void verifyAll() {
    target.follow(sweep.prefix(), tampered);
    sweepAndFollow(
        source,
        "verifying",
        page -> {
          verify(page);
          progress.verified += page.size();
        });
    sweepAndFollow(target, "counting", page -> verify(absentAtSource(page)));
  }

  /** Copies the keys that have changed. */
  void catchUp() {
    verify(tampered.take());
    List<String> keys = changed.take();
    progress.lag = keys.size();
    copy(keys);
    caughtUpAt = System.nanoTime();
  }

  /** Makes the ends the same for good, once nothing should be writing any more. */
  void finish() {
    source.awaitAnnouncements();
    target.awaitAnnouncements();
    verify(tampered.take());
    List<String> unsure = union(changed.take(), List.copyOf(streams));
    for (int round = 0; !unsure.isEmpty(); round++) {
      RuleException.require(
          round < LAST_ROUNDS,
          "keys keep changing behind the fence: a client writes straight to '%s', or a script writes keys that it does not name"
              .formatted(source.name()));
      copy(unsure);
      List<String> wrong = differing(unsure);
      source.awaitAnnouncements();
      requireAnnounced(wrong);
      unsure = presentAtEitherEnd(changed.take());
    }
    progress.lag = 0;
  }

  /** Returns the keys that have been written in the source since {@link #finish}. */
  List<String> strayWrites() {
    source.awaitAnnouncements();
    return source.existing(changed.take());
  }

  private void sweepAndFollow(Site site, String step, Consumer<List<String>> action) {
    sweep.over(
        site,
        step,
        page -> {
          action.accept(page);
          if (System.nanoTime() - caughtUpAt > CATCH_UP_NANOS) {
            catchUp();
          }
        });
  }

  // A key that has expired at both ends is announced too, and needs nothing.
  private List<String> presentAtEitherEnd(List<String> keys) {
    return union(target.existing(keys), source.existing(keys));
  }

  private int copy(List<String> keys) {
    for (List<String> batch : batches(keys)) {
      List<Dump> values = Dump.read(source, batch);
      Iterator<Dump> inTurn = values.iterator();
      target.onEach(batch, key -> inTurn.next().restoring(key));
      for (int i = 0; i < batch.size(); i++) {
        if (values.get(i).mayBeStream()) {
          streams.add(batch.get(i));
        } else {
          streams.remove(batch.get(i));
        }
      }
      RuleException.require(
          streams.size() <= MOST_STREAMS,
          "more than " + MOST_STREAMS + " of the keys are streams; move narrower prefixes in turn");
    }
    return keys.size();
  }

  private void verify(List<String> keys) {
    List<String> wrong = differing(keys.stream().filter(key -> !streams.contains(key)).toList());
    if (!wrong.isEmpty()) {
      source.awaitAnnouncements();
      requireAnnounced(wrong);
    }
  }

  private void requireAnnounced(List<String> wrong) {
    progress.mismatches = wrong.stream().filter(key -> !changed.contains(key)).count();
    RuleException.require(
        progress.mismatches == 0,
        "keys (%d) differ in '%s' after they were copied: it evicts keys, or a client writes to it"
            .formatted(progress.mismatches, target.name()));
  }

  private List<String> differing(List<String> keys) {
    List<String> wrong = new ArrayList<>();
    for (List<String> batch : batches(keys)) {
      List<Dump> originals = Dump.read(source, batch);
      List<Dump> copies = Dump.read(target, batch);
      for (int i = 0; i < batch.size(); i++) {
        if (!areAlike(batch.get(i), originals.get(i), copies.get(i))) {
          wrong.add(batch.get(i));
        }
      }
    }
    return wrong;
  }

  private boolean areAlike(String key, Dump original, Dump copy) {
    boolean sameTime = original.expiresAt() == copy.expiresAt();
    if (original.payload() == null || copy.payload() == null) {
      return hasExpired(original, copy);
    }
    return sameTime
        && (original.hasBytesOf(copy) || haveSameChecksum(key) || hasExpired(original, copy));
  }

  // A key may have expired at one end only, if that clock is ahead or was read a moment later. This
  // hides no deletion by a client, which is announced as a change.
  private static boolean hasExpired(Dump original, Dump copy) {
    long soon = System.currentTimeMillis() + SKEW_MILLIS;
    return original.isGoneBy(soon) && copy.isGoneBy(soon);
  }

  private boolean haveSameChecksum(String key) {
    OptionalLong original = Checksum.of(source, key);
    return original.isPresent() && original.equals(Checksum.of(target, key));
  }

  private List<String> absentAtSource(List<String> keys) {
    Set<String> present = new HashSet<>(source.existing(keys));
    return keys.stream().filter(key -> !present.contains(key)).toList();
  }

  private List<List<String>> batches(List<String> keys) {
    List<List<String>> batches = new ArrayList<>();
    for (List<String> some : keys.stream().gather(Gatherers.windowFixed(BATCH_KEYS)).toList()) {
      List<Reply> sizes = source.onEach(some, key -> List.of("MEMORY", "USAGE", key));
      int first = 0;
      long bytes = 0;
      for (int i = 0; i < some.size(); i++) {
        bytes += Math.max(0, sizes.get(i).integer());
        if (bytes >= BATCH_BYTES || i == some.size() - 1) {
          batches.add(some.subList(first, i + 1));
          first = i + 1;
          bytes = 0;
        }
      }
    }
    return batches;
  }

  private static List<String> union(List<String> some, List<String> more) {
    return Stream.concat(some.stream(), more.stream()).distinct().toList();
  }
}
