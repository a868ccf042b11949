package dev.heatsink.client;

import static dev.heatsink.core.link.Checks.require;

import dev.heatsink.core.resp.Reply;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;

/** A leaderboard's calls. */
record TierLeaderboard(Numbers numbers, String key) implements Leaderboard {
  @Override
  public void add(String member, long points) {
    numbers.engine().await(increment(member, points));
  }

  @Override
  public CompletableFuture<Void> addAsync(String member, long points) {
    return numbers.engine().async(increment(member, points));
  }

  @Override
  public OptionalLong score(String member) {
    return numbers.engine().await(read("ZSCORE", member));
  }

  @Override
  public CompletableFuture<OptionalLong> scoreAsync(String member) {
    return numbers.engine().async(read("ZSCORE", member));
  }

  @Override
  public OptionalLong rank(String member) {
    return numbers.engine().await(read("ZREVRANK", member));
  }

  @Override
  public CompletableFuture<OptionalLong> rankAsync(String member) {
    return numbers.engine().async(read("ZREVRANK", member));
  }

  @Override
  public List<Entry> top(int count) {
    return numbers.engine().await(readTop(count));
  }

  @Override
  public CompletableFuture<List<Entry>> topAsync(int count) {
    return numbers.engine().async(readTop(count));
  }

  @Override
  public void delete() {
    numbers.engine().await(numbers.delete(key));
  }

  @Override
  public CompletableFuture<Void> deleteAsync() {
    return numbers.engine().async(numbers.delete(key));
  }

  private Op<Reply, Void> increment(String member, long points) {
    return numbers.add(new Sums.Target("ZINCRBY", key, Wire.of(member), 0, Sums.Way.ADD), points);
  }

  private Op<Reply, OptionalLong> read(String command, String member) {
    return numbers.read(
        reply -> reply.isNil() ? OptionalLong.empty() : OptionalLong.of(whole(reply)),
        command,
        key,
        Wire.of(member));
  }

  private Op<Reply, List<Entry>> readTop(int count) {
    require(count > 0, "the count must be positive");
    String last = Integer.toString(count - 1);
    return numbers.read(TierLeaderboard::entries, "ZREVRANGE", key, "0", last, "WITHSCORES");
  }

  private static List<Entry> entries(Reply reply) {
    List<Reply> words = reply.elements();
    List<Entry> entries = new ArrayList<>();
    for (int i = 0; i < words.size(); i += 2) {
      entries.add(new Entry(Wire.text(words.get(i)), whole(words.get(i + 1))));
    }
    return entries;
  }

  /** Another client may have written a fraction or an infinity. */
  private static long whole(Reply number) {
    return Math.round(Double.parseDouble(number.text().replace("inf", "Infinity")));
  }
}
