package dev.heatsink.sketch;

import static dev.heatsink.sketch.SlidingCounts.FADING;
import static dev.heatsink.sketch.SlidingCounts.SLICES;

import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.function.LongUnaryOperator;

/**
 * The keys with the highest counts by one measure.
 *
 * <p>Counts only grow between rotations, so a member's place in the heap is a lower bound. It is
 * corrected only when a newcomer would otherwise push that member out.
 */
final class TopKeys {
  /** A key on the list, and how often it was seen in each slice since it got there. */
  static final class Member {
    final long hash;
    final byte[] key;
    private final long[] sightings = new long[SLICES];
    private long count;
    private long countInHeap;

    private Member(long hash, byte[] key) {
      this.hash = hash;
      this.key = key;
    }

    double sightings(double fade) {
      double sum = fade * sightings[FADING];
      for (int age = 0; age < FADING; age++) {
        sum += sightings[age];
      }
      return sum;
    }
  }

  private final int capacity;
  private final Map<Long, Member> members = new HashMap<>();
  private final PriorityQueue<Member> lightestFirst =
      new PriorityQueue<>(Comparator.comparingLong(member -> member.countInHeap));

  TopKeys(int capacity) {
    Arguments.positive("topK", capacity);
    this.capacity = capacity;
  }

  /** Notes a key whose count has just grown. */
  void offer(long hash, byte[] key, long count, long sightings) {
    if (isFull() && count <= lightestFirst.element().countInHeap) {
      return;
    }
    Member member = members.get(hash);
    if (member == null) {
      if (isFull() && !evictBelow(count)) {
        return;
      }
      member = new Member(hash, key);
      members.put(hash, member);
      enqueue(member, count);
    }
    member.count = count;
    member.sightings[0] += sightings;
  }

  /** Starts a new slice: counts every member again and drops those that have gone quiet. */
  void rotate(LongUnaryOperator countOfHash) {
    for (Member member : members.values()) {
      System.arraycopy(member.sightings, 0, member.sightings, 1, FADING);
      member.sightings[0] = 0;
    }
    members.values().removeIf(member -> member.sightings(1) == 0);
    lightestFirst.clear();
    members.values().forEach(member -> enqueue(member, countOfHash.applyAsLong(member.hash)));
  }

  Collection<Member> members() {
    return members.values();
  }

  private boolean isFull() {
    return members.size() == capacity;
  }

  private boolean evictBelow(long count) {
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

  private void enqueue(Member member, long count) {
    member.count = count;
    member.countInHeap = count;
    lightestFirst.add(member);
  }
}
