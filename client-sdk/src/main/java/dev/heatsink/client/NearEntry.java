package dev.heatsink.client;

import org.jspecify.annotations.Nullable;

/**
 * One hot key of one cache. The loop owns it, and shows its snapshot to other threads through the
 * view.
 *
 * <p>A reply becomes the snapshot only if it is at least as new as all that callers have been told.
 * One connection answers in order. Across connections, and after a write, only a read that was sent
 * after the other's answer is known to be newer:
 *
 * <pre>
 * read A sent ── runs: v1 ─────────────────────── answered: too late, so no snapshot
 *        put v2 sent ── runs ── answered
 * </pre>
 */
final class NearEntry<V> {
  private static final int OVERHEAD_BYTES = 320;

  /**
   * What an exact read found.
   *
   * @param remembered whether the key is absent, and a loader has said so
   * @param source the connection
   */
  record Reading(Value value, boolean remembered, Object source, long sentAt) {}

  final String key;
  private final NearView<V> view;
  private @Nullable Snapshot<V> snapshot;
  private @Nullable Object source;
  private long heardAt;

  /** Reads sent until this time may be older than something that a caller knows. */
  private long floor;

  NearEntry(NearView<V> view, String key, long now) {
    this.view = view;
    this.key = key;
    heardAt = now;
    floor = now;
  }

  long heardAt() {
    return heardAt;
  }

  long size() {
    Snapshot<V> current = snapshot;
    return sizeWith(current == null ? 0 : current.value.size());
  }

  void onReply(Reading reading, long now, long room) {
    if (!reading.source.equals(source)) {
      source = reading.source;
      floor = heardAt - floor > 0 ? heardAt : floor;
    }
    heardAt = now;
    boolean keep = reading.sentAt - floor > 0 && sizeWith(reading.value.size()) <= room;
    show(keep ? new Snapshot<>(reading, view.lifetimeNanos, snapshot) : null);
  }

  void forget(long now) {
    show(null);
    floor = now;
  }

  void leaveView() {
    show(null);
    view.remove(this);
  }

  private void show(@Nullable Snapshot<V> next) {
    snapshot = next;
    view.show(key, next);
  }

  private long sizeWith(int valueBytes) {
    return OVERHEAD_BYTES + 2L * key.length() + valueBytes;
  }
}
