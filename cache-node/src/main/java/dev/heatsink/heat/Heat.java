package dev.heatsink.heat;

import dev.heatsink.command.Route;
import dev.heatsink.command.Spec;
import dev.heatsink.core.copy.CopyBudget;
import dev.heatsink.core.link.Address;
import dev.heatsink.core.link.Loop;
import dev.heatsink.core.resp.Command;
import dev.heatsink.core.resp.Key;
import dev.heatsink.core.route.HashSlot;
import dev.heatsink.heat.HotKey.Treatment;
import dev.heatsink.sketch.HeavyHitter;
import dev.heatsink.sketch.HeavyHitters;
import dev.heatsink.sketch.Measure;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * Measures the rates of the busiest keys on one loop, which owns it, and pins the read-hot ones. It
 * counts every request while the loop is quiet, and a weighted random sample under load, so its
 * cost stays flat. A sample is slow to prove a key hot, so {@link RecentHits} can do that too. The
 * same samples tell who sends the traffic, and how long it takes.
 */
public final class Heat {
  /** How often {@link #refresh} should run. */
  public static final Duration PERIOD = Duration.ofMillis(100);

  /** A few such requests can make a key hot by bytes, so they are sampled apart. */
  private static final int LARGE_REPLY_BYTES = 32 << 10;

  /** A longer key is known by this much of it. */
  public static final int MAX_LISTED_KEY_BYTES = 1024;

  private static final int FOLLOWED_THOUGH_NOT_HOT = 32;

  /** Tells where keys live. It is called on the loop. */
  @FunctionalInterface
  public interface Primaries {
    /** Returns the primary that has a key, or null if none is known to. The key is a probe. */
    @Nullable Address of(Key key, int slot);
  }

  private final Loop loop;
  private final Warmth warmth;
  private final CopyBudget budget;
  private final HeavyHitters hitters = HeavyHitters.builder().build();
  private final WorkMeter meter = new WorkMeter();
  private final Stride stride = new Stride();
  private final Stride strideOfLarge = new Stride();
  private final HugeKeys hugeKeys = new HugeKeys();
  private final RecentHits recent = new RecentHits();
  private final Primaries primaries;
  private final Sources sources;
  private final Latencies readLatencies = new Latencies();
  private final Latencies writeLatencies = new Latencies();
  private final Map<Object, Sdk> sdks = new HashMap<>();

  private long largeReplies;

  /** The first keys of the last full list, which is too dear to make in each period. */
  private List<Key> leading = List.of();

  // Of the sample at hand.
  private final Key probe = Key.probe();
  private final Tally sample = new Tally();
  private int keyCount;

  public Heat(Loop loop, Warmth warmth, CopyBudget budget, Primaries primaries) {
    this.loop = loop;
    this.warmth = warmth;
    this.budget = budget;
    this.primaries = primaries;
    sources = new Sources(loop.now());
  }

  /** Returns how many requests this one stands for: mostly 0, and then it need not be recorded. */
  public int weigh(int replyBytes) {
    if (replyBytes < LARGE_REPLY_BYTES) {
      return stride.next();
    }
    int weight = replyBytes < HugeKeys.LEAST_BYTES ? strideOfLarge.next() : 1;
    if (weight > 0) {
      strideOfLarge.spend();
    }
    largeReplies++;
    return weight;
  }

  /**
   * Counts an answered request; its bytes are shared among its keys.
   *
   * @param nanos how long it took
   */
  public void record(
      Command command, Spec spec, int replyBytes, int weight, Caller caller, long nanos) {
    keyCount = 0;
    spec.forEachKey(command, (_, _) -> keyCount++);
    if (keyCount == 0) {
      return;
    }
    double seconds = nanos / 1e9;
    boolean timed = spec.route() != Route.BLOCKING;
    if (timed) {
      (spec.writes() ? writeLatencies : readLatencies).add(seconds, weight);
    }
    double bytesPerKey = ((double) command.size() + replyBytes) / keyCount;
    // Of a reply that is large only for its many keys, those are sampled in turn.
    boolean thinned = replyBytes >= LARGE_REPLY_BYTES && replyBytes / keyCount < LARGE_REPLY_BYTES;
    spec.forEachKey(
        command,
        (_, argument) -> {
          long keyWeight = thinned ? (long) weight * stride.next() : weight;
          if (keyWeight > 0) {
            sample.reads = spec.writes() ? 0 : keyWeight;
            sample.writes = keyWeight - sample.reads;
            sample.bytes = (long) (bytesPerKey * (double) keyWeight);
            sample.timed = timed ? keyWeight : 0;
            sample.seconds = seconds * (double) sample.timed;
            recordKey(command, argument, spec, caller, bytesPerKey >= HugeKeys.LEAST_BYTES);
          }
        });
    recent.countSampled((long) weight * keyCount);
  }

  private void recordKey(Command command, int argument, Spec spec, Caller caller, boolean huge) {
    stride.spend();
    byte[] name = listedPart(command, argument);
    Key key = probe.pointAt(name, 0, name.length);
    int slot = HashSlot.of(command, argument);
    noteSize(key, huge);
    meter.add(slot, sample.reads + sample.writes, sample.bytes);
    sources.addToTotals(caller, primaries.of(key, slot), sample);
    if (!warmth.isBypassed(key)) {
      hitters.record(key.hash(), name, sample.reads, sample.writes, sample.bytes, loop.now());
      sources.addByName(key, name, spec, caller, sample);
    }
  }

  // Reads on a link of their own are counted nowhere else, and a warm key is better copied.
  private void noteSize(Key key, boolean huge) {
    if (huge && !budget.isCopied(key) && !warmth.countRead(key, 1)) {
      hugeKeys.add(key, loop.now());
    } else {
      hugeKeys.remove(key);
    }
  }

  public HugeKeys hugeKeys() {
    return hugeKeys;
  }

  /** Notes what the SDK on a connection has last said of itself. */
  public void noteSdk(Object connection, Sdk sdk) {
    sdks.put(connection, sdk);
  }

  public void forgetSdk(Object connection) {
    sdks.remove(connection);
  }

  /** Fits the sampling to the load, and the pins to the heat. */
  public void refresh() {
    stride.fitTo(recent.sampledThisPeriod());
    strideOfLarge.fitTo(largeReplies);
    largeReplies = 0;
    List<HeavyHitter> hot = hitters.hot(loop.tick());
    Set<Key> hotByHits = hotByHits().keySet();
    pin(hot, hotByHits);
    follow(hot, hotByHits);
    sources.age(loop.now());
    hugeKeys.refresh(loop.now());
    recent.rotate();
  }

  /** Returns the busiest keys as of now. */
  public List<HotKey> busiestKeys() {
    List<HeavyHitter> top = hitters.top(loop.tick());
    Map<Key, Long> hot = hotByHits();
    pin(top, hot.keySet());
    leading =
        top.stream().limit(FOLLOWED_THOUGH_NOT_HOT).map(first -> Key.of(first.key())).toList();
    List<HotKey> busiest = new ArrayList<>();
    for (HeavyHitter hitter : top) {
      Key key = Key.of(hitter.key());
      busiest.add(describe(key, hitter, hot.getOrDefault(key, 0L)));
      hot.remove(key);
    }
    hot.forEach((key, hits) -> busiest.add(describe(key, null, hits)));
    return busiest;
  }

  /** Describes any key, however cold. */
  public HotKey find(Key key) {
    return busiestKeys().stream()
        .filter(busy -> busy.key().equals(key))
        .findAny()
        .orElseGet(() -> describe(key, null, 0));
  }

  public Optional<Address> primaryOf(Key key, int slot) {
    return Optional.ofNullable(primaries.of(key, slot));
  }

  public Survey survey() {
    return sources.survey(
        loop.tick(), readLatencies.copy(), writeLatencies.copy(), List.copyOf(sdks.values()));
  }

  /** Returns what the loop has done since the last call. */
  public Work takeWork() {
    return meter.take(
        hitters.top(loop.tick()).stream()
            .filter(hitter -> budget.isCopied(Key.of(hitter.key())))
            .map(hitter -> KeyHint.of(hitter.key()))
            .toList());
  }

  private void countHits(Key key, long hits) {
    if (key.length() <= MAX_LISTED_KEY_BYTES) {
      recent.countHits(key, hits);
    }
  }

  private Map<Key, Long> hotByHits() {
    budget.collectHits(this::countHits);
    return recent.atLeast(hitters.leastHotReads(recent.total(), loop.now()));
  }

  private void pin(List<HeavyHitter> top, Set<Key> hotByHits) {
    Set<Key> keys = new HashSet<>(hotByHits);
    for (HeavyHitter hitter : top) {
      if (hitter.isHot(Measure.READS) || hitter.isHot(Measure.BYTES)) {
        keys.add(Key.of(hitter.key()));
      }
    }
    budget.pin(keys);
  }

  private void follow(List<HeavyHitter> hot, Set<Key> hotByHits) {
    Set<Key> keys = new HashSet<>(hotByHits);
    keys.addAll(leading);
    hot.forEach(hitter -> keys.add(Key.of(hitter.key())));
    sources.follow(keys);
  }

  // The window is one second, so hits within it are a floor for the rate.
  private HotKey describe(Key key, @Nullable HeavyHitter hitter, long hotHits) {
    ToDoubleFunction<Measure> rate = measure -> hitter == null ? 0 : hitter.perSecond(measure);
    return new HotKey(
        key,
        Math.max(rate.applyAsDouble(Measure.READS), (double) hotHits),
        rate.applyAsDouble(Measure.WRITES),
        rate.applyAsDouble(Measure.BYTES),
        treatmentsOf(key),
        hotHits > 0 || (hitter != null && hitter.isHot()),
        sources.usageOf(key, loop.now()));
  }

  private Set<Treatment> treatmentsOf(Key key) {
    Set<Treatment> treatments = EnumSet.noneOf(Treatment.class);
    if (budget.isPinned(key)) {
      treatments.add(Treatment.PINNED);
    }
    if (warmth.isCombined(key)) {
      treatments.add(Treatment.COMBINED);
    }
    if (budget.isCopied(key)) {
      treatments.add(Treatment.COPIED);
    }
    return treatments;
  }

  private static byte[] listedPart(Command command, int argument) {
    int from = command.from(argument);
    int length = Math.min(command.length(argument), MAX_LISTED_KEY_BYTES);
    return Arrays.copyOfRange(command.data(), from, from + length);
  }
}
