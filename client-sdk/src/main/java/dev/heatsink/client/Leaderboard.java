package dev.heatsink.client;

import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;

/**
 * Members ranked by whole points, in one Redis sorted set. Thread-safe. Reads see every add that
 * was acknowledged before them. Scores are exact up to 2<sup>53</sup>, and of two members with the
 * same score, the one whose name sorts later ranks higher.
 */
public interface Leaderboard {
  /** A member and its score. */
  record Entry(String member, long score) {}

  /** Adds points, which may be negative, as {@link Counter#add} does. */
  void add(String member, long points);

  /** As {@link #add}. */
  CompletableFuture<Void> addAsync(String member, long points);

  /** Returns a member's score, if it is on the board. */
  OptionalLong score(String member);

  /** As {@link #score}. */
  CompletableFuture<OptionalLong> scoreAsync(String member);

  /** Returns how many members rank higher, if it is on the board: 0 for the leader. */
  OptionalLong rank(String member);

  /** As {@link #rank}. */
  CompletableFuture<OptionalLong> rankAsync(String member);

  /** Returns up to {@code count} members, the leader first. The count must be positive. */
  List<Entry> top(int count);

  /** As {@link #top}. */
  CompletableFuture<List<Entry>> topAsync(int count);

  /** Removes all members. */
  void delete();

  /** As {@link #delete}. */
  CompletableFuture<Void> deleteAsync();
}
