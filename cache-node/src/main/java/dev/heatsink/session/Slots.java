package dev.heatsink.session;

import dev.heatsink.command.Spec;
import dev.heatsink.core.copy.Copy;
import org.jspecify.annotations.Nullable;

/** A connection's unanswered requests, oldest first: a ring of slots that are used again. */
final class Slots {
  /** One request, and where its reply will come from. */
  static final class Slot {
    long start;

    @SuppressWarnings("NullAway.Init") // add sets it
    Spec spec;

    /** The position on the link at which it takes effect. */
    long place;

    /** Whether it waits for a reply of its own from the link. */
    boolean forwarded;

    /** Whether its copies could still turn out to be outdated. */
    boolean tentative;

    @Nullable Copy copy;
    @Nullable Gather gather;
  }

  private Slot[] ring = {new Slot(), new Slot()};
  private int head;
  private int size;
  private int tentative;

  Slot add(long start, Spec spec, long place, boolean forwarded, boolean isTentative) {
    if (size == ring.length) {
      grow();
    }
    Slot slot = ring[(head + size++) & (ring.length - 1)];
    slot.start = start;
    if (slot.spec != spec) { // spares the collector's write barrier
      slot.spec = spec;
    }
    slot.place = place;
    slot.forwarded = forwarded;
    slot.tentative = isTentative;
    tentative += isTentative ? 1 : 0;
    return slot;
  }

  Slot first() {
    return ring[head];
  }

  long lastStart() {
    return ring[(head + size - 1) & (ring.length - 1)].start;
  }

  void removeFirst() {
    Slot slot = ring[head];
    tentative -= slot.tentative ? 1 : 0;
    slot.copy = null;
    slot.gather = null;
    head = (head + 1) & (ring.length - 1);
    size--;
  }

  void clear() {
    while (size > 0) {
      removeFirst();
    }
  }

  int size() {
    return size;
  }

  boolean isEmpty() {
    return size == 0;
  }

  boolean anyTentative() {
    return tentative > 0;
  }

  private void grow() {
    Slot[] larger = new Slot[2 * size];
    for (int i = 0; i < larger.length; i++) {
      larger[i] = i < size ? ring[(head + i) & (size - 1)] : new Slot();
    }
    ring = larger;
    head = 0;
  }
}
