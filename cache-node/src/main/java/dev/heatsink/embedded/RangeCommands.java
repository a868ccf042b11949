package dev.heatsink.embedded;

import static dev.heatsink.embedded.Operation.Kind.PLAIN;
import static dev.heatsink.embedded.Operation.Kind.READ;
import static dev.heatsink.embedded.SortedSetCommands.sortedSet;

import dev.heatsink.embedded.Range.Ranks;
import dev.heatsink.embedded.SortedSetValue.Member;
import java.util.Collections;
import java.util.List;

/** The commands that name a range of a sorted set. */
final class RangeCommands {
  static final List<Operation> OPERATIONS =
      List.of(
          new Operation("zrange", -4, READ, call -> zrange(call, Form.BY_OPTIONS)),
          new Operation("zrevrange", -4, READ, call -> zrange(call, Form.REVERSED)),
          new Operation("zrangebyscore", -4, READ, call -> zrange(call, Form.BY_SCORE)),
          new Operation("zrevrangebyscore", -4, READ, call -> zrange(call, Form.REVERSED_BY_SCORE)),
          new Operation("zcount", 4, READ, RangeCommands::zcount),
          new Operation(
              "zremrangebyrank", 4, PLAIN, call -> remove(call, Range.byRank(call, false))),
          new Operation(
              "zremrangebyscore", 4, PLAIN, call -> remove(call, Range.byScore(call, false))));

  private static final int NO_LIMIT = -1;

  private RangeCommands() {}

  private static void zrange(Call call, Form form) {
    boolean reversed = form == Form.REVERSED || form == Form.REVERSED_BY_SCORE;
    boolean byScore = form == Form.BY_SCORE || form == Form.REVERSED_BY_SCORE;
    boolean withScores = false;
    long offset = 0;
    long count = NO_LIMIT;
    for (int i = 4; i < call.count(); i++) {
      String option = call.word(i);
      if (option.equals("withscores")) {
        withScores = true;
      } else if (option.equals("limit") && i + 2 < call.count()) {
        offset = call.integer(++i);
        count = call.integer(++i);
      } else if (form == Form.BY_OPTIONS && !reversed && option.equals("rev")) {
        reversed = true;
      } else if (form == Form.BY_OPTIONS && !byScore && option.equals("byscore")) {
        byScore = true;
      } else if (form == Form.BY_OPTIONS && !byScore && option.equals("bylex")) {
        throw CommandError.unsupportedOption(option);
      } else {
        throw CommandError.syntax();
      }
    }
    if (!byScore && count != NO_LIMIT) {
      throw new CommandError(
          "ERR syntax error, LIMIT is only supported in combination with either BYSCORE or BYLEX");
    }
    Range range = byScore ? Range.byScore(call, reversed) : Range.byRank(call, reversed);
    SortedSetValue set = sortedSet(call);
    Ranks ranks = byScore ? range.in(set).limit(offset, count, reversed) : range.in(set);
    List<Member> members = set.slice(ranks.from(), ranks.to());
    if (reversed) {
      Collections.reverse(members);
    }
    write(call.reply(), members, withScores);
  }

  private static void write(Replies reply, List<Member> members, boolean withScores) {
    boolean paired = withScores && reply.isResp3();
    reply.array(withScores && !paired ? 2 * members.size() : members.size());
    for (Member member : members) {
      if (paired) {
        reply.array(2);
      }
      reply.bulk(member.name());
      if (withScores) {
        reply.score(member.score());
      }
    }
  }

  private static void zcount(Call call) {
    call.reply().integer(Range.byScore(call, false).in(sortedSet(call)).size());
  }

  private static void remove(Call call, Range range) {
    SortedSetValue set = sortedSet(call);
    Ranks ranks = range.in(set);
    set.slice(ranks.from(), ranks.to()).forEach(member -> set.remove(member.name()));
    call.saveAndReply(set, ranks.size());
  }

  /** What the command's name says about the range. ZRANGE leaves it to its options. */
  private enum Form {
    BY_OPTIONS,
    REVERSED,
    BY_SCORE,
    REVERSED_BY_SCORE
  }
}
