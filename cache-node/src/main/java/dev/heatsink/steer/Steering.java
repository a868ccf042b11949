package dev.heatsink.steer;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.heatsink.core.copy.CopyBudget;
import dev.heatsink.core.link.Loop;
import dev.heatsink.origin.Housekeeping;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;

/** What a node's loops share about steering. The {@link Helm} changes it, and any thread reads. */
public final class Steering {
  /** The one key that holds the orders of all tiers, in database 0. */
  public static final String KEY = Housekeeping.RESERVED + "steering";

  private final List<Order> settings;
  private final List<Runnable> followers = new CopyOnWriteArrayList<>();
  private volatile Course course;
  private volatile boolean stored;

  /** Takes the node's settings, by prefix. */
  public Steering(Map<String, Mode> rollout) {
    settings =
        rollout.entrySet().stream().map(rule -> setting(rule.getKey(), rule.getValue())).toList();
    course = new Course(settings, List.of());
  }

  /** Returns the prefix, or throws {@link IllegalArgumentException} if it can have no mode. */
  public static String checkPrefix(String prefix) {
    setting(prefix, Mode.ON);
    return prefix;
  }

  public Course course() {
    return course;
  }

  /** Returns whether the origin had {@link #KEY} when the node last looked. */
  public boolean isStored() {
    return stored;
  }

  /** Keeps a loop's copies on course. No hit has to ask, as a key that is not on has no copy. */
  public void steer(Loop loop, CopyBudget copies) {
    Runnable follow =
        () -> {
          Course next = course;
          loop.tick();
          copies.evictIf(key -> next.modeOf(key) != Mode.ON);
          copies.overridePins(next.pinnedByKey());
        };
    followers.add(() -> loop.executor().execute(follow));
  }

  void show(List<Order> ofNode, List<Order> ofTier) {
    course = new Course(Stream.concat(settings.stream(), ofNode.stream()).toList(), ofTier);
    followers.forEach(Runnable::run);
  }

  void setStored(boolean present) {
    stored = present;
  }

  private static Order setting(String prefix, Mode mode) {
    return Order.rollout(new String(prefix.getBytes(UTF_8), ISO_8859_1), mode, "settings", null);
  }
}
