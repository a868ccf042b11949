package dev.heatsink.session;

import dev.heatsink.core.resp.Reply;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Makes one reply out of those to the parts of a command. */
interface Fold extends Function<List<Reply>, Reply> {
  Fold FIRST = unlessFailed(replies -> replies.getFirst());
  Fold SUM =
      unlessFailed(replies -> Reply.number(replies.stream().mapToLong(Reply::integer).sum()));
  Fold JOINED =
      unlessFailed(
          replies -> Reply.array(replies.stream().flatMap(r -> r.elements().stream()).toList()));

  /** The least integer, or the least in each place of arrays. */
  Fold LEAST = unlessFailed(replies -> pick(replies, Comparator.comparingLong(Reply::integer)));

  Fold MOST =
      unlessFailed(replies -> pick(replies, Comparator.comparingLong(Reply::integer).reversed()));

  Fold ANY_VALUE = unlessFailed(Fold::anyValue);

  /** For a command that only one primary may be able to obey. */
  Fold ANY_SUCCESS =
      replies ->
          replies.stream()
              .min(
                  Comparator.comparingInt(
                      reply -> reply.isError("NOTBUSY") ? 2 : reply.isError() ? 1 : 0))
              .orElseThrow();

  /** Returns a fold that gives the first error, if there is one. */
  static Fold unlessFailed(Fold fold) {
    return replies ->
        replies.stream().filter(Reply::isError).findFirst().orElseGet(() -> fold.apply(replies));
  }

  /**
   * Returns a taker for each part. When all have had their replies, {@code whole} gets the fold.
   */
  default List<Consumer<Reply>> takers(int parts, Requests.Request whole) {
    Reply[] replies = new Reply[parts];
    int[] missing = {parts};
    List<Consumer<Reply>> takers = new ArrayList<>(parts);
    for (int i = 0; i < parts; i++) {
      int part = i;
      takers.add(reply -> {
        replies[part] = whole.keep(reply);
        if (--missing[0] == 0) {
          whole.accept(ofParts(apply(Arrays.asList(replies)), whole));
        }
      });
    }
    return takers;
  }

  private static Reply ofParts(Reply folded, Requests.Request whole) {
    return Errors.isOwn(folded) && whole.spec.mayWrite()
        ? Reply.error(folded.text().replaceFirst("nothing was \\w+$", "it may have run in part"))
        : folded;
  }

  private static Reply pick(List<Reply> replies, Comparator<Reply> order) {
    if (replies.getFirst().type() != '*') {
      return replies.stream().min(order).orElseThrow();
    }
    List<List<Reply>> rows = replies.stream().map(Reply::elements).toList();
    return Reply.array(
        IntStream.range(0, rows.getFirst().size())
            .mapToObj(place -> pick(rows.stream().map(row -> row.get(place)).toList(), order))
            .toList());
  }

  private static Reply anyValue(List<Reply> replies) {
    List<Reply> values = replies.stream().filter(reply -> !reply.isNil()).toList();
    return values.isEmpty()
        ? replies.getFirst()
        : values.get(ThreadLocalRandom.current().nextInt(values.size()));
  }
}
