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

  /** Notes a key whose count has just grown, and returns it if it is now on the list. */
  @Nullable Member offer(long hash, byte[] key, double count) {
    if (isFull() && count <= lightestFirst.element().countInHeap) {
      return null;
    }
    Member member = members.get(hash);
    if (member == null) {
      if (isFull() && !evictBelow(count)) {
        return null;
      }
      member = new Member(hash, key);
      members.put(hash, member);
      enqueue(member, count);
    }
    member.count = count;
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
