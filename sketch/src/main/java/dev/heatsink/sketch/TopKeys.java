package dev.heatsink.sketch;

import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.function.LongToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * The keys with the highest counts by one measure.
 *
 * <p>Counts only grow between recounts, so a member's place in the heap is a lower bound. It is
 * corrected only when a newcomer would otherwise push that member out.
 */
final class TopKeys {
  /** A key on the list, and its sightings since it got there. */
  static final class Member {
    final long hash;
    final byte[] key;
    final Sightings sightings = new Sightings();
    private double count;
    private double countInHeap;

    private Member(long hash, byte[] key) {
      this.hash = hash;
      this.key = key;
    }
  }

  private final int capacity;
  private final Map<Long, Member> members = new HashMap<>();
  private final PriorityQueue<Member> lightestFirst =
      new PriorityQueue<>(Comparator.comparingDouble(member -> member.countInHeap));

  TopKeys(int capacity) {
    Arguments.positive("topK", capacity);
    this.capacity = capacity;
  }

  /** Adds to a member's count and returns it, or returns null if the key is not on the list. */
  @Nullable Member raise(long hash, long amount) {
    Member member = members.get(hash);
    if (member != null) {
      member.count += (double) amount;
    }
    return member;
  }

  /** Offers a key that is not on the list, and returns it if its count gets it there. */
  @Nullable Member offer(long hash, byte[] key, double count) {
    if (isFull() && !evictBelow(count)) {
      return null;
    }
    Member member = new Member(hash, key);
    members.put(hash, member);
    enqueue(member, count);
    return member;
  }

  /** Counts every member again, now that counts have fallen, and drops those that went quiet. */
  void recount(LongToDoubleFunction countOfHash) {
    members.values().removeIf(member -> member.sightings.count(1) == 0);
    lightestFirst.clear();
    members.values().forEach(member -> enqueue(member, countOfHash.applyAsDouble(member.hash)));
  }

  Collection<Member> members() {
    return members.values();
  }

  private boolean isFull() {
    return members.size() == capacity;
  }

  private boolean evictBelow(double count) {
    while (lightestFirst.element().countInHeap < count) {
      Member lightest = lightestFirst.remove();
      if (lightest.count == lightest.countInHeap) {
        members.remove(lightest.hash);
        return true;
      }
      enqueue(lightest, lightest.count);
    }
    return false;
  }

  private void enqueue(Member member, double count) {
    member.count = count;
    member.countInHeap = count;
    lightestFirst.add(member);
  }
}
