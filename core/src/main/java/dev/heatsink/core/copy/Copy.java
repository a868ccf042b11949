package dev.heatsink.core.copy;

import dev.heatsink.core.link.Link;
import dev.heatsink.core.link.Receiver;
import dev.heatsink.core.resp.Reply;
import java.util.BitSet;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The reply to one read of one key, ready in both protocols. This class alone knows the freshness
 * rule.
 *
 * <p>The origin announces a write on the link ahead of every later reply. So if position <i>p</i>
 * has been answered and no announcement came before, the copy was true when <i>p</i> ran. A read is
 * given a <em>place</em>, a position that was sent after it arrived (or at most the key's staleness
 * before), and takes effect there.
 */
public final class Copy implements Receiver {
  /** What {@link #placeFor} returns if the copy cannot serve. */
  public static final long NOWHERE = Long.MAX_VALUE;

  /** Bounds what the origin does not announce, and keeps the key young in the origin's LRU. */
  public static final long LIFETIME_NANOS = TimeUnit.SECONDS.toNanos(1);

  private static final int OVERHEAD_BYTES = 200;

  final Version version;
  final ReadKind kind;
  @Nullable Copy next;
  private final long sentAt;
  private long position;
  private long provenAtPosition;
  private long expiresAt = Long.MAX_VALUE;
  private @Nullable BitSet absentFields;
  private @Nullable Reply resp3;
  private @Nullable Reply resp2;

  Copy(Version version, ReadKind kind, long sentAt) {
    this.version = version;
    this.kind = kind;
    this.sentAt = sentAt;
  }

  /** Returns the position of the command that fetches it. A read placed there cannot fail. */
  public long position() {
    return position;
  }

  /** Returns the earliest place for a read that has arrived by {@code now}, or {@link #NOWHERE}. */
  public long placeFor(Reader reader, long now) {
    if (now >= Math.min(expiresAt, version.refetchAt)) {
      return NOWHERE;
    }
    long earliest = isRecentEnough(now) ? reader.floor : reader.place;
    long place = Math.max(Math.max(earliest, provenAtPosition), version.earliestFor(reader));
    return mayReach(place) ? place : NOWHERE;
  }

  /** Returns whether nothing known so far ends the copy before {@code place}. */
  public boolean mayReach(long place) {
    return place <= version.validThrough;
  }

  /** Returns whether it answers a read at {@code place}, which the link has answered by now. */
  public boolean usableAt(long place, long now) {
    return place == position
        || (place >= provenAtPosition
            && mayReach(place)
            && now < Math.min(expiresAt, version.expiresAt));
  }

  /** Notes that a read was given this copy, and so spared {@code 1/share} of a command. */
  public void take(Reader reader, long place, int share) {
    version.entry.hit(Credit.COMMAND / share);
    if (version.entry.stalenessNanos > 0) {
      version.readAt(reader, place);
      keepProofRecent();
    }
  }

  /** Notes that a read that had been given this copy had to be sent after all. */
  public void disappointed() {
    version.entry.credit(-2 * Credit.COMMAND);
  }

  /** Returns the reply, once its position has been answered. */
  public Reply reply(boolean inResp3) {
    return Objects.requireNonNull(inResp3 ? resp3 : resp2);
  }

  @Override
  public void onReply(long position, Reply reply) {
    resp3 = reply.copy();
    resp2 = kind.shape().toResp2(resp3);
    if (reply.isError() || (absentFields != null && FieldExpiry.showsAny(reply, absentFields))) {
      expireBy(0);
    }
    version.grow(OVERHEAD_BYTES + reply.size() + (resp2 == resp3 ? 0 : resp2.size()));
  }

  void fetchedBy(long position) {
    this.position = position;
    provenBy(position);
  }

  /** Keeps the copy from other reads until {@code position} has told when it expires. */
  void provenBy(long position) {
    provenAtPosition = position;
  }

  /** Notes that the origin has said, ahead of the read, that one of its fields is not there. */
  void expectAbsent(int field) {
    if (absentFields == null) {
      absentFields = new BitSet();
    }
    absentFields.set(field);
  }

  void expireBy(long time) {
    expiresAt = Math.min(expiresAt, time);
  }

  // An outdated copy is given up at half the bound, so that its successor is back in time.
  private boolean isRecentEnough(long now) {
    long bound = version.entry.stalenessNanos;
    return bound > 0
        && now - Math.max(sentAt, version.trueAt()) <= (version.isOpen() ? bound : bound / 2);
  }

  private void keepProofRecent() {
    Copies owner = version.entry.owner;
    Link link = owner.link;
    boolean halfSpent = owner.loop.now() - link.confirmedAt() > version.entry.stalenessNanos / 2;
    if (halfSpent && link.answered() == link.enqueued()) {
      link.want(link.enqueued() + 1);
    }
  }
}
