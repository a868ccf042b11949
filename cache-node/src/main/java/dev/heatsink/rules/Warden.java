package dev.heatsink.rules;

import dev.heatsink.core.link.Futures;
import dev.heatsink.core.link.Loop;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The rules as one loop obeys them, which owns it. At a fence it sees that the loop's requests for
 * the moving keys are over, and renews no lease until they are. So a reply that arrives under a
 * lease comes from the origin that was in charge.
 */
@SuppressWarnings("FutureReturnValueIgnored")
public final class Warden {
  /** A client connection. */
  public interface Ward {
    /** Notes which requests are in flight now. */
    void markRequests();

    /** Returns whether any of those is still in flight and may concern a key that is moving. */
    boolean carriesMovingKeys();

    /** Returns whether its oldest request may rightly wait for ever. */
    boolean isBlocked();

    /** Hangs up if anything is in flight, so that nothing is acknowledged or sent later. */
    void cutOff();

    void resume();
  }

  /** What to do with a request, or with its reply. */
  public enum Verdict {
    GO,
    WAIT,
    REFUSE
  }

  private static final Logger LOG = LoggerFactory.getLogger(Warden.class);
  private static final long CHECK_MILLIS = 2;
  private static final long BLOCKED_NANOS = TimeUnit.MILLISECONDS.toNanos(100);
  private static final long DRAIN_NANOS = TimeUnit.SECONDS.toNanos(1);
  private static final long LONGEST_WAIT_NANOS =
      RuleKeeper.LONGEST_FENCE_NANOS + RuleKeeper.LEASE_NANOS;

  private final Loop loop;
  private final List<String> origins;
  private final Map<String, Integer> indexes = new HashMap<>();
  private final long[] leasedUntil;
  private final Set<Ward> wards = new HashSet<>();
  private final Set<Ward> waiting = new HashSet<>();
  private final List<Ward> draining = new ArrayList<>();
  private CompletableFuture<Boolean> drained = CompletableFuture.completedFuture(true);
  private Ruling ruling = new Ruling(KeyMap.NONE, false, Map.of());
  private long fencedAt;
  private boolean carefree;

  /** Takes the names of the node's origins, the default one first. */
  public Warden(Loop loop, List<String> origins) {
    this.loop = loop;
    this.origins = origins;
    origins.forEach(name -> indexes.put(name, indexes.size()));
    leasedUntil = new long[origins.size()];
  }

  /** Returns whether every key is in the one origin, so that no request needs a look. */
  public boolean isCarefree() {
    return carefree;
  }

  public KeyMap map() {
    return ruling.map();
  }

  /** Returns an origin's place among the node's, or -1 if the node does not have it. */
  public int indexOf(String origin) {
    return indexes.getOrDefault(origin, -1);
  }

  public String nameOf(int origin) {
    return origins.get(origin);
  }

  /** Judges the use of origins, given as one bit for each index. */
  public Verdict judge(long wanted) {
    Verdict verdict = Verdict.GO;
    for (long rest = wanted; rest != 0; rest &= rest - 1) {
      int origin = Long.numberOfTrailingZeros(rest);
      if (loop.now() >= leasedUntil[origin]) {
        if (problemOf(origin) != null) {
          return Verdict.REFUSE;
        }
        verdict = Verdict.WAIT;
      }
    }
    return verdict;
  }

  /** Returns whether an origin answered when its rules were last read. */
  public boolean isReachable(int origin) {
    return problemOf(origin) == null;
  }

  /** Returns why {@link #judge} has refused these origins. */
  public String objection(long wanted) {
    for (int origin = 0; origin < leasedUntil.length; origin++) {
      String problem = problemOf(origin);
      if ((wanted >> origin & 1) == 1 && loop.now() >= leasedUntil[origin] && problem != null) {
        return origins.size() == 1
            ? problem
            : "no rules for origin '" + origins.get(origin) + "': " + problem;
      }
    }
    return "no rules";
  }

  /** Judges a request for a key that is moving. */
  public Verdict judgeMoving() {
    if (!ruling.fenced()) {
      return Verdict.GO;
    }
    return loop.now() - fencedAt < LONGEST_WAIT_NANOS ? Verdict.WAIT : Verdict.REFUSE;
  }

  public void add(Ward ward) {
    wards.add(ward);
  }

  public void remove(Ward ward) {
    wards.remove(ward);
    waiting.remove(ward);
    draining.remove(ward);
  }

  /** Has a client resumed when a verdict may have changed. */
  public void resumeLater(Ward ward) {
    if (wards.contains(ward)) {
      waiting.add(ward);
    }
  }

  /** Completes once the loop obeys the ruling. Any thread may call this. */
  CompletableFuture<?> tell(Ruling next) {
    return Futures.on(loop.executor(), () -> adopt(next));
  }

  private CompletableFuture<Boolean> adopt(Ruling next) {
    loop.tick();
    Ruling last = ruling;
    Move before = last.map().rules().underWay();
    Move now = next.map().rules().underWay();
    boolean missed = hasMissedFence(next.map().rules());
    boolean sameFence =
        last.fenced() && before != null && now != null && before.id().equals(now.id());
    ruling = next;
    if (missed) {
      LOG.warn(
          "Keys have moved without this node; closing the clients that have requests in flight");
      List.copyOf(wards).forEach(Ward::cutOff);
    }
    if (next.fenced() && !sameFence) {
      beginDrain();
    } else if (!next.fenced()) {
      draining.clear();
      drained.complete(true);
    }
    renew();
    return drained;
  }

  private boolean hasMissedFence(Rules next) {
    Rules last = ruling.map().rules();
    if (next.flips() == last.flips() || Arrays.stream(leasedUntil).allMatch(until -> until == 0)) {
      return false;
    }
    Move fenced = ruling.fenced() && drained.isDone() ? last.underWay() : null;
    Move flipped = fenced == null ? null : next.move(fenced.keys());
    return fenced == null
        || flipped == null
        || next.flips() != last.flips() + 1
        || !flipped.id().equals(fenced.id())
        || flipped.isUnderWay()
        || flipped.phase() == Move.Phase.ABORTING;
  }

  private void beginDrain() {
    fencedAt = loop.now();
    wards.forEach(Ward::markRequests);
    draining.clear();
    draining.addAll(wards);
    drained = new CompletableFuture<>();
    drain(drained);
  }

  @SuppressWarnings("ReferenceEquality") // a later fence has a future of its own
  private void drain(CompletableFuture<Boolean> thisDrain) {
    if (thisDrain != drained || thisDrain.isDone()) {
      return;
    }
    long waited = loop.tick() - fencedAt;
    for (Ward ward : List.copyOf(draining)) {
      if (ward.carriesMovingKeys() && waited > (ward.isBlocked() ? BLOCKED_NANOS : DRAIN_NANOS)) {
        ward.cutOff();
      }
    }
    draining.removeIf(ward -> !ward.carriesMovingKeys());
    if (draining.isEmpty()) {
      thisDrain.complete(true);
      renew();
    } else {
      loop.executor().schedule(() -> drain(thisDrain), CHECK_MILLIS, TimeUnit.MILLISECONDS);
    }
  }

  private void renew() {
    if (drained.isDone()) {
      ruling.leases().forEach((name, lease) -> leasedUntil[indexOf(name)] = lease.until());
    }
    carefree = leasedUntil[0] == Long.MAX_VALUE && ruling.map().isAllAtHome();
    List<Ward> resumed = List.copyOf(waiting);
    waiting.clear();
    resumed.forEach(Ward::resume);
  }

  private @Nullable String problemOf(int origin) {
    Ruling.Lease lease = ruling.leases().get(origins.get(origin));
    return lease == null ? null : lease.problem();
  }
}
