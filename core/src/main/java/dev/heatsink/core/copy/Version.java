package dev.heatsink.core.copy;

import dev.heatsink.core.link.Link;
import dev.heatsink.core.resp.Command;
import dev.heatsink.core.resp.Key;
import dev.heatsink.core.resp.Reply;
import dev.heatsink.core.resp.Resp;
import io.netty.buffer.ByteBuf;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One key between two changes: a range of positions on the link, and the copies that are true in
 * it. It begins with a tracked PTTL, which both registers the key and tells when it expires.
 */
final class Version {
  private static final byte[] TRACK_NEXT = Resp.command("CLIENT", "CACHING", "YES");

  final Entry entry;

  /** The position that registers the key. Announcements before its reply are of older changes. */
  final long registeredAt;

  /** The last position at which the key is known not to have changed, once there is one. */
  long validThrough = Long.MAX_VALUE;

  long expiresAt = Long.MAX_VALUE;
  long refetchAt;
  int bytes;

  /** The version before, for as long as reads may be waiting for a place in it. */
  @Nullable Version previous;

  private final long sentAt;
  private long lastTrueAt;

  /** The first in a chain of copies whose reads name only the key. */
  private @Nullable Copy plain;

  private @Nullable Map<Key, Copy> byCommand;

  // Who has seen the origin's state of the key, which may be newer than this version.
  private long writers;
  private long readers;
  private long lastRead;

  /** Enqueues the commands that begin a version. */
  Version(Entry entry, long now) {
    this.entry = entry;
    sentAt = now;
    refetchAt = now + Copy.LIFETIME_NANOS;
    Link link = entry.owner.link;
    link.send(TRACK_NEXT, this::require);
    ByteBuf out = link.enqueue(this::registered);
    Resp.writeNumber(out, '*', 2);
    Resp.writeBulk(out, "PTTL");
    Resp.writeBulk(out, entry.key.bytes());
    registeredAt = link.enqueued();
  }

  /** Returns the copy for a read: {@code command}, or {@code kind} of just the key if null. */
  @Nullable Copy copyFor(ReadKind kind, @Nullable Command command) {
    if (command != null) {
      return byCommand == null ? null : byCommand.get(entry.owner.nameOf(command));
    }
    Copy copy = plain;
    while (copy != null && copy.kind != kind) {
      copy = copy.next;
    }
    return copy;
  }

  void add(Copy copy, @Nullable Command command) {
    if (command == null) {
      copy.next = plain;
      plain = copy;
      return;
    }
    if (byCommand == null) {
      byCommand = new HashMap<>();
    }
    Key name = entry.owner.nameOf(command).copy();
    byCommand.put(name, copy);
    bytes += name.length();
  }

  void grow(int moreBytes) {
    bytes = (int) Math.min(Integer.MAX_VALUE / 2, (long) bytes + moreBytes);
    entry.resized();
  }

  boolean isOpen() {
    return validThrough == Long.MAX_VALUE;
  }

  /** Returns the latest time at which the key is known not to have changed. */
  long trueAt() {
    return isOpen() ? entry.owner.link.confirmedAt() : lastTrueAt;
  }

  void endAt(long position) {
    lastTrueAt = trueAt();
    validThrough = Math.min(validThrough, position);
  }

  /** Returns the earliest place at which the reader would not go back in time. */
  long earliestFor(Reader reader) {
    if ((writers & reader.bit) != 0) {
      return Copy.NOWHERE;
    }
    return (readers & reader.bit) != 0 ? lastRead : 0;
  }

  void readAt(Reader reader, long position) {
    readers |= reader.bit;
    lastRead = Math.max(lastRead, position);
  }

  void writtenAt(Reader writer, long position) {
    if (registeredAt < position) {
      writers |= writer.bit;
      endAt(position);
    }
  }

  private void registered(long position, Reply ttl) {
    previous = null;
    require(position, ttl);
    if (ttl.integer() == Ttl.ABSENT && !entry.owner.trustsAbsence) {
      endAt(0);
    }
    expiresAt = Ttl.deadline(sentAt, ttl.integer());
    refetchAt = Math.min(refetchAt, expiresAt);
  }

  private void require(long position, Reply reply) {
    if (reply.isError()) {
      endAt(0);
    }
  }
}
