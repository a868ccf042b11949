package dev.heatsink.heat;

import dev.heatsink.core.link.Loop;
import dev.heatsink.core.resp.Key;
import dev.heatsink.sketch.RecentCounts;
import dev.heatsink.steer.Course;
import dev.heatsink.steer.Mode;
import dev.heatsink.steer.Steering;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Decides which keys are worth copying or combining. It sees every request that goes to the origin
 * and none that a copy answers, so a key is noticed within a few requests whatever the load. What
 * operators have ordered comes first. One loop owns it.
 */
public final class Warmth {
  /** Requests in about a second. A fill costs two more commands, so fewer would barely repay it. */
  private static final int WARM = 8;

  /** From this many keys on, one read in eight is counted, so that it takes 64 to warm a key. */
  private static final int LARGE_MGET = 15;

  private static final int GOLDEN_RATIO = 0x9e3779b9;

  /** A batch copies its command, which for a large one pays only if others are likely to join. */
  private static final int BYTES_PER_FURTHER_WRITE = 256;

  private static final int READS_PER_WRITE = 3;
  private static final Duration WINDOW = Duration.ofMillis(500);
  private static final int MAX_EXPECTED = 4096;
  private static final long EXPECTED_NANOS = Duration.ofSeconds(10).toNanos();

  private final Loop loop;
  private final Steering steering;
  private final RecentCounts reads = new RecentCounts(1 << 15, 3, WINDOW);

  /** Narrow, to stay in the processor's cache: a rarer key would find no company in a batch. */
  private final RecentCounts writes = new RecentCounts(1 << 12, 3, WINDOW);

  private final RecentCounts batches = new RecentCounts(1 << 13, 3, WINDOW);
  private final Set<KeyHint> expected = new HashSet<>();
  private long expectedUntil;
  private int wheel;

  public Warmth(Loop loop) {
    this(loop, new Steering(Map.of()));
  }

  public Warmth(Loop loop, Steering steering) {
    this.loop = loop;
    this.steering = steering;
  }

  /**
   * Counts a read, and returns whether the key is now read often enough to copy.
   *
   * @param keys how many keys the command reads: a copy spares the origin only its share
   */
  public boolean countRead(Key key, int keys) {
    Course course = steering.course();
    if (course.modeOf(key) != Mode.ON) {
      return false;
    }
    boolean warm =
        keys < LARGE_MGET
            ? reads.add(key.hash(), loop.now()) >= WARM * (keys + 1L) / 2
            : isOneInEight() && reads.add(key.hash(), loop.now()) >= WARM;
    return warm || course.isPinned(key) || wasExpected(key);
  }

  // These steps fall into no rhythm with a command that is repeated, whatever its length.
  private boolean isOneInEight() {
    wheel += GOLDEN_RATIO;
    return wheel >>> 29 == 0;
  }

  /** Makes keys that were hot on another node count as warm at their first read here. */
  public void expect(List<KeyHint> keys) {
    for (KeyHint key : keys) {
      if (expected.size() < MAX_EXPECTED && expected.add(key)) {
        expectedUntil = loop.tick() + EXPECTED_NANOS;
      }
    }
  }

  private boolean wasExpected(Key key) {
    if (expected.isEmpty()) {
      return false;
    }
    if (loop.now() > expectedUntil) {
      expected.clear();
    }
    return key.length() <= Heat.MAX_LISTED_KEY_BYTES && expected.remove(KeyHint.of(key.bytes()));
  }

  /**
   * Returns whether an exact copy may well be used a few times before a write ends it. A key that
   * is read a lot gets its chance anyway, since the writes may be over.
   */
  public boolean mayOutliveWrites(Key key) {
    long needed = Math.min(2 * WARM, READS_PER_WRITE * writes.estimate(key.hash(), loop.now()));
    return reads.estimate(key.hash(), loop.now()) >= needed || steering.course().isPinned(key);
  }

  /** Counts a write, and returns whether the key is now written often enough to combine. */
  public boolean countWrite(Key key, int commandBytes) {
    return writes.add(key.hash(), loop.now()) >= WARM + commandBytes / BYTES_PER_FURTHER_WRITE
        && steering.course().modeOf(key) == Mode.ON;
  }

  /** Notes that a write to the key was sent as a batch. */
  public void countBatch(Key key) {
    batches.add(key.hash(), loop.now());
  }

  /** Returns whether the key is to be left out of every list. */
  boolean isBypassed(Key key) {
    return steering.course().modeOf(key) == Mode.BYPASS;
  }

  boolean isCombined(Key key) {
    return batches.estimate(key.hash(), loop.now()) > 0;
  }
}
