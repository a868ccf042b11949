package dev.heatsink.core.copy;

import dev.heatsink.core.resp.Key;
import java.util.List;

/**
 * A copied key on one link, across its versions. It keeps an account of the commands that copying
 * has spared the origin and cost it, and a key in debt is not fetched again. That also catches keys
 * whose writers go straight to the origin, where no sketch sees them.
 */
final class Entry {

  private static final int OVERHEAD_BYTES = 400;
  private static final int HITS_WORTH_REPORTING = 16;

  final Copies owner;
  final Key key;
  final long stalenessNanos;
  final List<Quota> quotas;
  Version latest;
  boolean removed;

  /** What it counts for among the pins; 0 if it is not pinned. */
  int pinnedBytes;

  private int credit = Credit.FIRST - Credit.VERSION_COST;
  private long hits;

  Entry(Copies owner, Key key, long stalenessNanos, List<Quota> quotas, long now) {
    this.owner = owner;
    this.key = key;
    this.stalenessNanos = stalenessNanos;
    this.quotas = quotas;
    this.latest = new Version(this, now);
  }

  void credit(int amount) {
    credit = Credit.add(credit, amount);
  }

  /** Notes a read that one of its copies has been given, and the credit that this earns. */
  void hit(int earned) {
    credit(earned);
    if (++hits == HITS_WORTH_REPORTING) {
      owner.budget.busy(this);
    }
  }

  /** Returns the hits since the last call. */
  long takeHits() {
    long taken = hits;
    hits = 0;
    return taken;
  }

  boolean isInDebt() {
    return credit < 0;
  }

  /** Begins a new version. Reads that are placed in the old one can still use it. */
  void renew(long now) {
    Version old = latest;
    old.endAt(owner.link.enqueued() + 1);
    latest = new Version(this, now);
    latest.previous = old;
    credit(-Credit.VERSION_COST);
  }

  /** Ends, at {@code position}, the versions that had been registered by {@code registeredBy}. */
  void endAt(long position, long registeredBy) {
    for (Version version = latest; version != null; version = version.previous) {
      if (version.registeredAt <= registeredBy) {
        version.endAt(position);
      }
    }
  }

  int bytes() {
    return OVERHEAD_BYTES + key.length() + latest.bytes;
  }

  void resized() {
    if (!removed) {
      owner.budget.charge(this);
    }
  }
}
