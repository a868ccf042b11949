package dev.heatsink.steer;

import static dev.heatsink.core.link.Checks.require;

import dev.heatsink.origin.Housekeeping;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * One override. Its strings have one char for each byte, and its times are epoch milliseconds.
 *
 * @param mode for a prefix; null for a key
 * @param pinned for a key: whether it is always pinned, or never
 * @param setAt of two orders on one subject, the later stands
 */
public record Order(
    Subject subject,
    @Nullable Mode mode,
    boolean pinned,
    String setBy,
    long setAt,
    long expiresAt) {
  /** The expiry of an order that has none. */
  public static final long NEVER = Long.MAX_VALUE;

  private static final Duration LONGEST = Duration.ofDays(366);
  private static final int MOST_NAME_BYTES = 1024;
  private static final int MOST_AUTHOR_BYTES = 128;

  /** A prefix or a key. */
  public record Subject(boolean isPrefix, String name) {
    public Subject {
      require(!isPrefix || !name.endsWith("*"), "a prefix is no pattern: leave out the *");
    }
  }

  /** Throws {@link IllegalArgumentException} for an order that cannot work. */
  public Order {
    String name = subject.name;
    require(subject.isPrefix == (mode != null), "a prefix has a mode, and a key has none");
    require(!name.startsWith(Housekeeping.RESERVED), "those keys are reserved");
    require(name.length() <= MOST_NAME_BYTES, "a name has at most " + MOST_NAME_BYTES + " bytes");
    require(
        !setBy.isBlank() && setBy.length() <= MOST_AUTHOR_BYTES,
        "an override must say who set it, in at most " + MOST_AUTHOR_BYTES + " bytes");
  }

  /** Without a {@code life}, it stands until it is cleared. */
  public static Order rollout(String prefix, Mode mode, String setBy, @Nullable Duration life) {
    long now = System.currentTimeMillis();
    long end = life == null ? NEVER : end(now, life);
    return new Order(new Subject(true, prefix), mode, false, setBy, now, end);
  }

  public static Order pin(String key, boolean pinned, String setBy, Duration life) {
    long now = System.currentTimeMillis();
    return new Order(new Subject(false, key), null, pinned, setBy, now, end(now, life));
  }

  boolean standsAt(long now) {
    return now < expiresAt;
  }

  /** Returns it as the successor of another, whatever clock that was set by. */
  Order after(Order earlier) {
    return new Order(subject, mode, pinned, setBy, Math.max(setAt, earlier.setAt + 1), expiresAt);
  }

  /** Returns its successor, which is over by every clock. */
  Order cleared(long now) {
    return new Order(subject, mode, pinned, setBy, now, 0).after(this);
  }

  long endedAt() {
    return Math.max(setAt, expiresAt);
  }

  private static long end(long now, Duration life) {
    require(
        life.toMillis() > 0 && life.compareTo(LONGEST) <= 0,
        "an override lasts from 1 ms to " + LONGEST.toDays() + " days");
    return now + life.toMillis();
  }
}
