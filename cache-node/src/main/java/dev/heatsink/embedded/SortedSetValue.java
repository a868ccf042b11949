package dev.heatsink.embedded;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A sorted set: members by name, and by rank in the order of score and then name. */
final class SortedSetValue implements Value {
  /** A member's record and its node in the tree. */
  private static final int RANKING_BYTES = 56;

  private final Table<String, Member> byName = new Table<>();
  private final RankTree<Member> byRank = new RankTree<>();
  private long heapBytes = HeapCost.COLLECTION;

  @Nullable Member get(String name) {
    return byName.get(name);
  }

  void put(String name, double score) {
    remove(name);
    Member member = new Member(name, score + 0.0); // the sum turns -0 into 0
    byName.put(name, member);
    byRank.insert(rank(member), member);
    heapBytes += cost(name);
  }

  boolean remove(String name) {
    Member member = byName.remove(name);
    if (member != null) {
      byRank.remove(rank(member));
      heapBytes -= cost(name);
    }
    return member != null;
  }

  int size() {
    return byName.size();
  }

  int rank(Member member) {
    return byRank.countLeading(other -> other.precedes(member));
  }

  int countBelow(double score, boolean orEqual) {
    return byRank.countLeading(other -> orEqual ? other.score <= score : other.score < score);
  }

  /** Returns a new list of the members from rank {@code from} up to but excluding {@code to}. */
  List<Member> slice(int from, int to) {
    return byRank.slice(from, to);
  }

  @Override
  public String type() {
    return "zset";
  }

  @Override
  public long heapBytes() {
    return heapBytes;
  }

  @Override
  public boolean isEmptyCollection() {
    return size() == 0;
  }

  private static long cost(String name) {
    return HeapCost.MAP_NODE + RANKING_BYTES + HeapCost.of(name);
  }

  /** A member with its score. */
  record Member(String name, double score) {
    boolean precedes(Member other) {
      return score == other.score ? name.compareTo(other.name) < 0 : score < other.score;
    }
  }
}
