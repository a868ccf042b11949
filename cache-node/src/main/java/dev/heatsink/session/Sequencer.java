package dev.heatsink.session;

import dev.heatsink.command.Route;
import dev.heatsink.command.Spec;
import dev.heatsink.core.combine.Batch;
import dev.heatsink.core.combine.Combiner;
import dev.heatsink.core.combine.Merge;
import dev.heatsink.core.copy.Copies;
import dev.heatsink.core.copy.Copy;
import dev.heatsink.core.copy.Reader;
import dev.heatsink.core.link.Link;
import dev.heatsink.core.link.Loop;
import dev.heatsink.core.resp.Command;
import dev.heatsink.core.resp.Key;
import dev.heatsink.core.resp.Reply;
import dev.heatsink.heat.Warmth;
import dev.heatsink.origin.SharedLink;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one connection's order on a shared link. It gives each request a place among the link's
 * positions, never earlier than the one before, and the request takes effect there: as a command of
 * its own, as part of a batch, or from a copy. {@link Replies} answers them.
 *
 * <p>A read from a copy, or a combined increment, is <em>tentative</em> until its place is
 * answered: it may have to be sent after all. A later write would overtake it then, so that waits.
 */
final class Sequencer {
  /** Spreads the cost of copying a large MGET's keys over several of them. */
  private static final int MOST_FILLS_PER_MGET = 8;

  private final Loop loop;
  private final Link link;
  private final Copies copies;
  private final Combiner combiner;
  private final Warmth warmth;
  private final Client client;
  private final Reader reader;
  private final Slots slots = new Slots();
  private final Patience patience = new Patience();
  private final Replies replies;
  private final Key probe = Key.probe();
  private final ObjIntConsumer<Command> noteRead = this::noteRead;
  private final ObjIntConsumer<Command> noteWrite = this::noteWrite;
  private @Nullable Batch lastBatch;

  Sequencer(Loop loop, SharedLink shared, Warmth warmth, Client client) {
    this.loop = loop;
    this.link = shared.link();
    this.copies = shared.copies();
    this.combiner = shared.combiner();
    this.warmth = warmth;
    this.client = client;
    reader = copies.newReader();
    replies = new Replies(loop, link, client, slots, patience);
    catchUp();
  }

  /** Notes that requests have arrived. Only what is sent from now on can vouch for them. */
  void onArrival() {
    reader.advanceTo(link.sent() + 1);
  }

  /** Notes that the client has been to the origin by another way, and may have seen anything. */
  void catchUp() {
    reader.raiseFloorTo(link.sent() + 1);
  }

  /** Takes a request whose route is shared, or returns false and resumes the client later. */
  boolean submit(Command command, Spec spec, long start) {
    try {
      return sequence(command, spec, start);
    } catch (RuntimeException | OutOfMemoryError failure) {
      link.fail(failure); // or a missing command would shift everybody's replies by one
      throw failure;
    }
  }

  private boolean sequence(Command command, Spec spec, long start) {
    Route route = spec.route();
    if (route == Route.COPYABLE && command.count() > 1) {
      read(command, spec, start);
    } else if (route == Route.WRITE || route == Route.WRITE_ANY) {
      boolean taken = write(command, spec, start);
      if (taken) {
        replies.noteWrite(start);
      }
      return taken;
    } else if (route == Route.GATHER && !patience.isDirect(start)) {
      gather(command, spec, start);
    } else {
      forward(command, spec, start);
      spec.forEachKey(command, noteRead);
      if (route == Route.READ_ANY) {
        reader.raiseFloorTo(link.enqueued());
      }
    }
    return true;
  }

  boolean isOpen() {
    return link.isOpen();
  }

  int inFlight() {
    return slots.size();
  }

  /** Returns the start of the oldest request in flight. */
  long oldestStart() {
    return slots.first().start;
  }

  /** Lets the probe go of the client's bytes. */
  void rest() {
    probe.release();
  }

  private void read(Command command, Spec spec, long start) {
    Key key = probe.pointAt(command, 1);
    Command withArguments = command.count() > 2 ? command : null;
    Copy copy = copies.find(key, spec.kind(), withArguments);
    long place = copy == null ? Copy.NOWHERE : copy.placeFor(reader, loop.now());
    if (copy != null && place != Copy.NOWHERE) {
      boolean tentative = place > link.answered() && place != copy.position();
      if (!tentative || !patience.isDirect(start)) {
        copy.take(reader, place, 1);
        patience.saved();
        loop.counters().hits++;
        answerFrom(copy, place, tentative, spec, start);
        return;
      }
    } else if (isWorthCopying(key, 1)) {
      copy = copies.fill(key, spec.kind(), withArguments, reader);
      if (copy != null) {
        answerFrom(copy, copy.position(), false, spec, start);
        return;
      }
    }
    forward(command, spec, start);
    copies.readAt(key, reader, link.enqueued());
  }

  private void answerFrom(Copy copy, long place, boolean tentative, Spec spec, long start) {
    reader.advanceTo(place);
    if (slots.isEmpty() && place <= link.answered()) {
      Reply reply = copy.reply(client.speaksResp3());
      reply.writeTo(client.out());
      client.answered(start, spec, reply.size());
    } else {
      slots.add(start, spec, place, false, tentative).copy = copy;
      link.want(place);
      replies.watch();
    }
  }

  /** Answers what it can of an MGET from copies. */
  private void gather(Command command, Spec spec, long start) {
    int keys = command.count() - 1;
    Gather gather = new Gather(keys);
    long place = 0;
    int fills = 0;
    boolean allCold = true;
    for (int i = 0; i < keys; i++) {
      Key key = probe.pointAt(command, i + 1);
      if (!isWorthCopying(key, keys)) {
        continue;
      }
      allCold = false;
      Copy copy = copies.find(key, spec.kind(), null);
      long earliest = copy == null ? Copy.NOWHERE : copy.placeFor(reader, loop.now());
      if (earliest == Copy.NOWHERE) {
        copy = fills < MOST_FILLS_PER_MGET ? copies.fill(key, spec.kind(), null, reader) : null;
        earliest = link.enqueued();
        fills += copy == null ? 0 : 1;
      }
      if (copy != null) {
        gather.set(i, copy);
        place = Math.max(place, earliest);
      }
    }
    gather.dropThoseEndingBefore(place);
    if (!gather.isWhole()) {
      place = link.enqueued() + 1;
      gather.dropThoseEndingBefore(place);
    }
    if (!gather.isEmpty()) {
      place(gather, place, command, spec, start);
      return;
    }
    forward(command, spec, start);
    if (!allCold) {
      spec.forEachKey(command, noteRead);
    }
  }

  private void place(Gather gather, long place, Command command, Spec spec, long start) {
    int keys = command.count() - 1;
    for (int i = 0; i < keys; i++) {
      Copy copy = gather.get(i);
      if (copy == null) {
        copies.readAt(probe.pointAt(command, i + 1), reader, place);
      } else {
        copy.take(reader, place, Math.min(keys, MOST_FILLS_PER_MGET));
      }
    }
    if (gather.isWhole()) {
      loop.counters().hits++;
      link.want(place);
    } else {
      gather.writeRest(command, link.enqueue(replies));
    }
    patience.saved();
    reader.advanceTo(place);
    slots.add(start, spec, place, !gather.isWhole(), place > link.answered()).gather = gather;
    replies.watch();
    if (slots.size() == 1) {
      replies.answerFromCopies();
    }
  }

  private boolean isWorthCopying(Key key, int keysInCommand) {
    return copies.knows(key)
        || (warmth.countRead(key, keysInCommand)
            && (warmth.mayOutliveWrites(key) || copies.toleratesStaleness(key)));
  }

  private boolean write(Command command, Spec spec, long start) {
    if (slots.anyTentative()) {
      return hold(start);
    }
    boolean alone = command.count() < 2 || patience.isDirect(start) || copies.isPaused();
    Merge merge = alone ? null : spec.merge();
    long earliest = Math.max(reader.place(), replies.abandonedThrough() + 1);
    Batch batch = merge == null ? null : combiner.find(command, merge, earliest);
    if (lastBatch != null && lastBatch != batch) {
      if (lastBatch.isTentative()) {
        return hold(start);
      }
      lastBatch.leave();
      lastBatch = null;
    }
    if (merge == null) {
      forward(command, spec, start);
      spec.forEachKey(command, noteWrite);
      if (spec.route() == Route.WRITE_ANY) { // its announcements come after its reply
        reader.raiseFloorTo(link.enqueued() + 1);
      }
    } else if (batch != null) {
      join(batch, command, merge, spec, start);
    } else if (combiner.isWorthWaiting(merge)) {
      return hold(start);
    } else {
      writeFirst(command, merge, spec, start);
    }
    return true;
  }

  private void join(Batch batch, Command command, Merge merge, Spec spec, long start) {
    boolean again = batch == lastBatch;
    combiner.join(batch, command, merge, replies, again);
    patience.saved();
    await(batch.position(), spec, start);
    if (!again) {
      lastBatch = batch;
      copies.writtenAt(probe.pointAt(command, 1), reader, batch.position());
    }
  }

  private void writeFirst(Command command, Merge merge, Spec spec, long start) {
    Key key = probe.pointAt(command, 1);
    lastBatch =
        warmth.countWrite(key, command.size()) ? combiner.open(command, merge, replies) : null;
    if (lastBatch == null) {
      forward(command, spec, start);
    } else {
      warmth.countBatch(key);
      await(link.enqueued(), spec, start);
    }
    copies.writtenAt(key, reader, link.enqueued());
  }

  private boolean hold(long start) {
    patience.waits(start, client.received(), loop.now(), link.roundTripNanos());
    replies.resumeOnProgress();
    return false;
  }

  private void forward(Command command, Spec spec, long start) {
    command.writeTo(link.enqueue(replies));
    await(link.enqueued(), spec, start);
  }

  private void await(long position, Spec spec, long start) {
    reader.advanceTo(position);
    slots.add(start, spec, position, true, false);
    replies.watch();
  }

  private void noteRead(Command command, int argument) {
    copies.readAt(probe.pointAt(command, argument), reader, link.enqueued());
  }

  private void noteWrite(Command command, int argument) {
    Key key = probe.pointAt(command, argument);
    warmth.countWrite(key, command.size());
    copies.writtenAt(key, reader, link.enqueued());
  }
}
