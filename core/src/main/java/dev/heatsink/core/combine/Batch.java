package dev.heatsink.core.combine;

import dev.heatsink.core.link.Draft;
import dev.heatsink.core.resp.Command;
import java.util.ArrayList;
import java.util.List;

/** Writes to one key that share one position on a link. More can join until it is sent. */
public abstract sealed class Batch implements Draft permits CounterBatch, SetBatch {
  final List<Caller> callers = new ArrayList<>();
  long position;
  boolean sealed;

  public final long position() {
    return position;
  }

  /**
   * Returns whether its callers may yet be told to send their writes again. Until that is known
   * they must send no later write, which would overtake.
   */
  public abstract boolean isTentative();

  /** Keeps it from becoming tentative, so that a caller can go on to its next write. */
  public abstract void leave();

  abstract boolean accepts(Command command, Merge merge);

  /** Adds a write; {@code again} says that its caller already has one here. */
  abstract void add(Command command, Merge merge, Caller caller, boolean again);
}
