package dev.heatsink.core.copy;

import dev.heatsink.core.link.Link;
import dev.heatsink.core.link.Loop;
import dev.heatsink.core.resp.Command;
import dev.heatsink.core.resp.Key;
import dev.heatsink.core.resp.Reply;
import dev.heatsink.core.resp.Resp;
import io.netty.buffer.ByteBuf;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The copies that one link has filled, which end with it. The link's loop owns it.
 *
 * <p>A read is given as its kind and its command, or null for a command with just the key.
 */
public final class Copies {
  /** What the origin behind a link allows. */
  public enum Tracking {
    REFUSED,
    KEYS,
    /** Also, the fields of a hash may have TTLs. */
    KEYS_AND_FIELDS
  }

  /** What the links of one loop have in common. */
  public record Policy(CopyBudget budget, Staleness staleness, CopyPause pause) {}

  final Loop loop;
  final Link link;
  final CopyBudget budget;
  private final Staleness staleness;
  private final CopyPause pause;
  private final boolean tracked;
  private final FieldExpiry fieldExpiry;
  private final Entries entries = new Entries();
  private final Key probe = Key.probe();
  private String user = "";
  private int readers;
  boolean trustsAbsence = true;

  public Copies(Loop loop, Link link, Tracking tracking, Policy policy) {
    this.loop = loop;
    this.link = link;
    budget = policy.budget();
    staleness = policy.staleness();
    pause = policy.pause();
    tracked = tracking != Tracking.REFUSED;
    fieldExpiry = new FieldExpiry(loop, link, tracking == Tracking.KEYS_AND_FIELDS);
    budget.register(this);
    link.onPush(this::announced);
    link.onClose(this::dropAll);
  }

  /** Stops copying absent keys. A cluster announces nothing about them when their slot moves. */
  public void distrustAbsence() {
    trustsAbsence = false;
  }

  /** Names the link's user, against whose quota the copies count. */
  public void chargeTo(String user) {
    this.user = user;
  }

  public Reader newReader() {
    return new Reader(readers++);
  }

  /** Returns the latest copy for a read. Its {@link Copy#placeFor} tells whether it can serve. */
  public @Nullable Copy find(Key key, ReadKind kind, @Nullable Command command) {
    Entry entry = entries.get(key);
    return entry == null || isPaused() ? null : entry.latest.copyFor(kind, command);
  }

  /** Returns whether the origin may just have changed in a way that it does not announce. */
  public boolean isPaused() {
    return pause.covers(loop.now());
  }

  /** Returns whether the key has been found worth copying. */
  public boolean knows(Key key) {
    return entries.get(key) != null;
  }

  /** Returns whether writes leave the key's copies of use for a while. */
  public boolean toleratesStaleness(Key key) {
    return staleness.nanosFor(key) > 0;
  }

  /** Sends a read so that its reply becomes a copy, or returns null if that would not pay. */
  public @Nullable Copy fill(Key key, ReadKind kind, @Nullable Command command, Reader reader) {
    long now = loop.now();
    Entry entry = entries.get(key);
    if (!tracked || isPaused() || (entry != null && entry.isInDebt())) {
      return null;
    }
    if (entry == null) {
      List<Quota> quotas = budget.quotasWithRoom(key, user);
      if (quotas == null) {
        return null;
      }
      entry = new Entry(this, key.copy(), staleness.nanosFor(key), quotas, now);
      entries.add(entry);
    } else if (!entry.latest.isOpen()
        || now >= entry.latest.refetchAt
        || entry.latest.copyFor(kind, command) != null) {
      entry.renew(now);
    } else {
      entry.credit(-Credit.VARIANT_COST);
    }
    Copy copy = new Copy(entry.latest, kind, now);
    entry.latest.add(copy, command);
    fieldExpiry.askBefore(copy, command);
    writeRead(link.enqueue(copy), key, kind, command);
    copy.fetchedBy(link.enqueued());
    entry.latest.readAt(reader, link.enqueued());
    entry.resized();
    loop.counters().fills++;
    return copy;
  }

  /** Notes that the origin itself answers a read of the key, at {@code position}. */
  public void readAt(Key key, Reader reader, long position) {
    Entry entry = entries.get(key);
    if (entry != null) {
      entry.latest.readAt(reader, position);
      entry.credit(1);
    }
  }

  /** Notes a write when it is sent, since the origin announces it only after its reply. */
  public void writtenAt(Key key, Reader writer, long position) {
    Entry entry = entries.get(key);
    if (entry != null) {
      entry.latest.writtenAt(writer, position);
    }
  }

  @Nullable Entry entryOf(Key key) {
    return entries.get(key);
  }

  List<Entry> entries() {
    return entries.toList();
  }

  /** Returns what tells a read from others of the same key. It holds until the next call. */
  Key nameOf(Command command) {
    return probe.pointAt(command.data(), command.from(0), command.end());
  }

  /** Lets go of an entry. Its announcements will be missed, so its copies end here. */
  void forget(Entry entry) {
    entry.removed = true;
    entry.endAt(link.answered(), Long.MAX_VALUE);
    entries.remove(entry);
  }

  private static void writeRead(ByteBuf out, Key key, ReadKind kind, @Nullable Command command) {
    if (command != null) {
      command.writeTo(out);
    } else {
      Resp.writeNumber(out, '*', 2);
      Resp.writeBulk(out, kind.name());
      Resp.writeBulk(out, key.bytes());
    }
  }

  private void announced(Reply push) {
    List<Reply> parts = push.elements();
    if (parts.size() != 2 || !parts.get(0).text().equals("invalidate")) {
      return;
    }
    loop.counters().invalidations++;
    long position = link.answered();
    if (parts.get(1).type() == '_') { // a flush
      entries.toList().forEach(entry -> entry.endAt(position, position));
    }
    for (Reply key : parts.get(1).elements()) {
      Entry entry = entries.get(Key.of(key.bytes()));
      if (entry != null) {
        entry.endAt(position, position);
      }
    }
  }

  private void dropAll() {
    budget.unregister(this);
    entries.toList().forEach(budget::evict);
  }
}
