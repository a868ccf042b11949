package dev.heatsink.salt;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.heatsink.core.link.Failures;
import dev.heatsink.core.link.Futures;
import dev.heatsink.core.link.Loop;
import dev.heatsink.origin.Courier;
import dev.heatsink.steer.Steering;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a node's lease on the registry, watches the salts in it, and salts the keys that the SDK's
 * adds keep hot. The admin loop owns it.
 */
@SuppressWarnings("FutureReturnValueIgnored")
public final class SaltKeeper {
  /** How often {@link #tick} should run. */
  public static final Duration PERIOD = Duration.ofMillis(100);

  /** How long a reading of the registry can be relied on, from when it was sent. */
  static final long LEASE_NANOS = TimeUnit.SECONDS.toNanos(2);

  private static final Logger LOG = LoggerFactory.getLogger(SaltKeeper.class);
  private static final int TICKS_PER_READING = 5;
  private static final int TICKS_PER_SECOND = 10;
  private static final int HOT_ADDS_PER_SECOND = 1000;
  private static final int ADDS_PER_WAY = 300;
  private static final int MOST_SALTS = 32;

  /** Keeps a key that is soon folded, or cannot be salted, from being tried all the time. */
  private static final long REST_NANOS = TimeUnit.SECONDS.toNanos(15);

  private final Loop loop;
  private final Salts salts;
  private final Courier courier;
  private final Predicate<String> saltable;
  private final Steering steering;
  private final Registry registry;
  private final Splitter splitter;
  private final Map<String, Watch> watches = new LinkedHashMap<>();
  private final Map<String, Set<String>> unreadableByCopy = new HashMap<>();
  private final Set<String> copiesBeingRead = new HashSet<>();
  private final Map<String, Long> restingUntil = new HashMap<>();
  private Map<String, Integer> lastAdds = Map.of();
  private long validUntil;
  private long ticks;
  private int splitting;

  /** {@code reader} is to carry no writes, which a pause of the origin's would hold up. */
  public SaltKeeper(
      Loop loop,
      Salts salts,
      Courier courier,
      Courier reader,
      Steering steering,
      Predicate<String> saltable) {
    this.steering = steering;
    this.loop = loop;
    this.salts = salts;
    this.courier = courier;
    this.saltable = saltable;
    registry = new Registry(reader::ask);
    splitter = new Splitter(loop, courier::ask, courier::layout);
  }

  public void tick() {
    loop.tick();
    if (++ticks % TICKS_PER_READING == 0) {
      readRegistry();
    }
    if (ticks % TICKS_PER_SECOND == 0) {
      splitHotKeys();
    }
    settle();
  }

  /** Renews the lease. It never fails. */
  public CompletableFuture<?> readRegistry() {
    List<String> copies =
        Registry.COPIES.subList(0, courier.layout().isCluster() ? Registry.COPIES.size() : 1);
    return CompletableFuture.anyOf(
        copies.stream().map(this::read).toArray(CompletableFuture<?>[]::new));
  }

  /** Settles the adds that this node has made. It never fails. */
  public CompletableFuture<?> settle() {
    return Futures.allOf(
        List.copyOf(watches.values()).stream()
            .map(watch -> watch.visit().thenRun(() -> forgetIfOver(watch))));
  }

  /** Salts a key for an operator. With 0 ways, each primary gets one. */
  public CompletableFuture<Salt> salt(String key, int ways) {
    return split(key, ways == 0 ? usefulWays(Splitter.MOST_WAYS) : ways, true);
  }

  /** Folds a key for an operator, and gives whether it was salted. */
  public CompletableFuture<Boolean> fold(String key) {
    return new Protocol(courier::ask).fold(key);
  }

  /** Folds those of the origin's salts whose keys are of interest. */
  public CompletableFuture<?> foldWhere(Predicate<String> keys) {
    return registry
        .readAll()
        .thenCompose(
            listed -> Futures.all(listed.stream().map(Salt::keyIn).filter(keys).map(this::fold)));
  }

  private CompletableFuture<?> read(String copy) {
    if (!copiesBeingRead.add(copy)) {
      return completedFuture(false);
    }
    long sentAt = loop.tick();
    return registry
        .read(copy)
        .handle((descriptions, failure) -> {
          copiesBeingRead.remove(copy);
          if (failure == null) {
            learn(copy, descriptions, sentAt);
          }
          if (failure == null || cannotHaveSalts(failure)) {
            validUntil = Math.max(validUntil, sentAt + LEASE_NANOS);
            show();
          }
          return true;
        });
  }

  private static boolean cannotHaveSalts(Throwable failure) {
    return SaltException.isDenial(failure) || Failures.describe(failure).startsWith("WRONGTYPE");
  }

  private void learn(String copy, List<String> descriptions, long sentAt) {
    Set<String> unreadable = new HashSet<>();
    for (String description : descriptions) {
      try {
        watches.computeIfAbsent(
            description, text -> new Watch(loop, courier::ask, Salt.parse(text), steering));
      } catch (SaltException foreign) {
        unreadable.add(Salt.keyIn(description));
      }
    }
    unreadableByCopy.put(copy, unreadable);
    watches.forEach((description, watch) -> {
      if (!descriptions.contains(description)) {
        watch.missingFromRegistryAt(sentAt);
      }
    });
  }

  private void forgetIfOver(Watch watch) {
    if (watch.isOver() && watches.values().remove(watch)) {
      restingUntil.put(watch.listed.salt.key(), loop.now() + REST_NANOS);
      show();
    }
  }

  private void show() {
    Set<String> unreadable = new HashSet<>();
    unreadableByCopy.values().forEach(unreadable::addAll);
    List<Listed> listed = watches.values().stream().map(watch -> watch.listed).toList();
    salts.show(new Salts.View(listed, unreadable, validUntil));
  }

  /** A key is salted after two hot seconds running. */
  private void splitHotKeys() {
    Map<String, Integer> adds = salts.takeAdds();
    restingUntil.values().removeIf(until -> until < loop.now());
    adds.forEach((key, count) -> {
      int rate = Math.min(count, lastAdds.getOrDefault(key, 0));
      if (rate >= HOT_ADDS_PER_SECOND
          && salts.view().find(key) == null
          && !restingUntil.containsKey(key)) {
        restingUntil.put(key, loop.now() + REST_NANOS);
        split(key, usefulWays(rate / ADDS_PER_WAY), false).whenComplete(SaltKeeper::log);
      }
    });
    lastAdds = adds;
  }

  /** Beyond one for each primary, more ways would only make settling dearer. */
  private int usefulWays(int wanted) {
    int most = Math.min(Splitter.MOST_WAYS, courier.layout().primaries().size());
    return Math.max(2, Math.min(most, wanted));
  }

  private CompletableFuture<Salt> split(String key, int ways, boolean manual) {
    if (watches.size() + splitting >= MOST_SALTS) {
      return failedFuture(new SaltException("the origin has as many salts as it may"));
    }
    if (!saltable.test(key)) {
      return failedFuture(
          new SaltException("only keys that stay in the default origin are salted"));
    }
    if (!steering.course().allowsSalt(key)) {
      return failedFuture(new SaltException("its rollout mode is not on"));
    }
    splitting++;
    return splitter.split(key, ways, manual).whenComplete((_, _) -> splitting--);
  }

  private static void log(Salt salt, @Nullable Throwable failure) {
    if (failure == null) {
      LOG.info("Salted a hot key {} ways, as {}", salt.ways(), salt.generation());
    } else {
      LOG.info("A hot key stays unsalted: {}", Failures.describe(failure));
    }
  }
}
