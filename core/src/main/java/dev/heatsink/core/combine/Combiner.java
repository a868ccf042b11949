package dev.heatsink.core.combine;

import dev.heatsink.core.link.Link;
import dev.heatsink.core.link.Loop;
import dev.heatsink.core.resp.Command;
import dev.heatsink.core.resp.Key;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The batches that one link has not yet flushed. No write is delayed for the sake of company: a
 * batch holds what the loop read in one turn. The link's loop owns it.
 */
public final class Combiner {
  private final Loop loop;
  private final Link link;
  private final Permits permits;
  private final Key probe = Key.probe();
  private Map<Key, Batch> unsent = new HashMap<>();
  private Key lastTarget = Key.probe();
  private @Nullable Batch lastBatch;
  private long lastPosition;

  public Combiner(Loop loop, Link link) {
    this.loop = loop;
    this.link = link;
    this.permits = new Permits(loop, link);
  }

  /** Returns a batch at or after position {@code earliest} that this write can join. */
  public @Nullable Batch find(Command command, Merge merge, long earliest) {
    if (lastPosition <= link.sent() || !merge.fits(command)) {
      return null;
    }
    // A key that is hot enough to matter is mostly the last one again.
    boolean same = lastTarget.matches(command.data(), command.from(1), command.to(merge.target()));
    Batch batch = same ? lastBatch : unsent.get(target(command, merge));
    boolean joinable =
        batch != null
            && !batch.sealed
            && batch.position >= earliest
            && batch.accepts(command, merge);
    return joinable ? batch : null;
  }

  /** Adds a write to the batch that {@link #find} gave; {@code again} if its caller is there. */
  public void join(Batch batch, Command command, Merge merge, Caller caller, boolean again) {
    batch.add(command, merge, caller, again);
    loop.counters().combinedWrites++;
  }

  /** Returns whether a reply now on its way will tell if this write may be combined. */
  public boolean isWorthWaiting(Merge merge) {
    return permits.isScouting(merge) && !permits.allowsCombining(merge) && !permits.wasRefused();
  }

  /** Enqueues the write as a new batch, or returns null if it cannot be combined. */
  public @Nullable Batch open(Command command, Merge merge, Caller caller) {
    if (!merge.fits(command) || permits.wasRefused()) {
      return null;
    }
    if (lastPosition <= link.sent()) {
      unsent = new HashMap<>();
    }
    Key target = target(command, merge).copy();
    Batch batch =
        merge.increments() || merge.expires()
            ? new CounterBatch(permits, command, merge, unsent.get(target))
            : new SetBatch(merge);
    batch.add(command, merge, caller, false);
    batch.position = link.reserve(batch);
    if (merge.increments() && permits.needsScout(merge)) {
      batch.sealed = true;
      permits.scoutSent(merge, batch.position);
    }
    lastPosition = batch.position;
    lastTarget = target;
    lastBatch = batch;
    unsent.put(target, batch);
    return batch;
  }

  // A key and its field lie side by side in the frame.
  private Key target(Command command, Merge merge) {
    return probe.pointAt(command.data(), command.from(1), command.to(merge.target()));
  }
}
