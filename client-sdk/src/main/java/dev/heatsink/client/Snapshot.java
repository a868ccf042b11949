package dev.heatsink.client;

import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** What one exact read found, and how long it may serve. Any thread may use it. */
final class Snapshot<V> {
  final Value value;
  final long refreshAt;
  final long expiresAt;

  /** Until when an absent key needs no loader. */
  final long rememberedUntil;

  private final AtomicBoolean refreshing = new AtomicBoolean();

  /** Set by the first caller, since codecs do not run on the loop. Only immutable values stay. */
  private volatile @Nullable V decoded;

  Snapshot(NearEntry.Reading reading, long lifetimeNanos, @Nullable Snapshot<V> previous) {
    value = reading.value();
    refreshAt = reading.sentAt() + lifetimeNanos / 2;
    expiresAt = reading.sentAt() + lifetimeNanos;
    long until = reading.sentAt();
    if (previous != null && previous.value.isSameAs(value)) {
      decoded = previous.decoded;
      until = previous.rememberedUntil;
    }
    rememberedUntil = reading.remembered() ? expiresAt : until;
  }

  /** Returns true once. */
  boolean claimRefresh() {
    return !refreshing.get() && refreshing.compareAndSet(false, true);
  }

  @Nullable V decode(Codec<V> codec) {
    V known = decoded;
    if (known == null) {
      known = value.decode(codec);
      if (known != null && codec.isImmutable()) {
        decoded = known;
      }
    }
    return known;
  }
}
