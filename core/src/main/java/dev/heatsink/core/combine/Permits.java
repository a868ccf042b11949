package dev.heatsink.core.combine;

import dev.heatsink.core.link.Link;
import dev.heatsink.core.link.Loop;
import java.util.concurrent.TimeUnit;

/**
 * What the origin lets a link's user do. Ten INCRs go out as an INCRBY, which must not get them
 * past a rule against INCR. So an increment is combined only while the origin has accepted that
 * same command within the last second, and twice a second one goes alone, as a <em>scout</em>.
 */
final class Permits {
  private static final long VALID_NANOS = TimeUnit.SECONDS.toNanos(1);

  private final Loop loop;
  private final Link link;
  private final long[] acceptedAt = new long[Merge.values().length];
  private final long[] scouts = new long[Merge.values().length];
  private long refusedAt;
  private long multiRefusedAt;

  Permits(Loop loop, Link link) {
    this.loop = loop;
    this.link = link;
  }

  @SuppressWarnings("EnumOrdinal")
  private static int index(Merge merge) {
    return merge.ordinal();
  }

  boolean allowsCombining(Merge merge) {
    return isRecent(acceptedAt[index(merge)]) && !wasRefused();
  }

  boolean allowsMulti() {
    return !isRecent(multiRefusedAt);
  }

  boolean wasRefused() {
    return isRecent(refusedAt);
  }

  boolean needsScout(Merge merge) {
    return loop.now() - acceptedAt[index(merge)] > VALID_NANOS / 2 && !isScouting(merge);
  }

  boolean isScouting(Merge merge) {
    return scouts[index(merge)] > link.answered();
  }

  void scoutSent(Merge merge, long position) {
    scouts[index(merge)] = position;
  }

  void accepted(Merge merge) {
    acceptedAt[index(merge)] = link.confirmedAt();
  }

  void refused() {
    refusedAt = loop.now();
  }

  void multiRefused() {
    multiRefusedAt = loop.now();
  }

  private boolean isRecent(long time) {
    return loop.now() - time < VALID_NANOS;
  }
}
