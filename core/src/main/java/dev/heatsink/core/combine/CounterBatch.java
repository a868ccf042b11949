package dev.heatsink.core.combine;

import dev.heatsink.core.resp.Command;
import dev.heatsink.core.resp.Reply;
import dev.heatsink.core.resp.Resp;
import io.netty.buffer.ByteBuf;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Increments of one sign, and identical EXPIREs, for one key or field. They go out as one increment
 * and one EXPIRE, and each caller gets the value that it would have got alone.
 *
 * <p>If one connection sent {@code INCR, EXPIRE, INCR}, its second increment passes its EXPIRE. The
 * two commands are then wrapped in MULTI, so that nobody can tell.
 *
 * <p>If the sum is refused, the EXPIRE has run and will be sent again. That changes nothing, except
 * for the reply to {@code EXPIRE NX}. So that one travels with a sum only behind another like it,
 * which leaves it nothing to do.
 */
final class CounterBatch extends Batch {
  private static final byte[] MULTI = Resp.command("MULTI");
  private static final byte[] EXEC = Resp.command("EXEC");

  private final Permits permits;
  private final Merge first;
  private final boolean behindExpireNx;
  private final byte[] key;
  private final byte @Nullable [] field;
  private final List<Reply> replies = new ArrayList<>();

  /** For each caller, what it adds; 0 for an EXPIRE. */
  private long[] deltas = new long[8];

  private long sum;
  private int increments;
  private byte @Nullable [] firstIncrement;
  private byte @Nullable [] expire;
  private boolean expiresOnlyOnce;
  private boolean atomic;
  private int commands;

  CounterBatch(Permits permits, Command command, Merge first, @Nullable Batch previous) {
    this.permits = permits;
    this.first = first;
    this.behindExpireNx = previous instanceof CounterBatch counter && counter.expiresOnlyOnce;
    this.key = command.bytes(1);
    this.field = first == Merge.HINCRBY ? command.bytes(2) : null;
  }

  @Override
  public boolean isTentative() {
    return increments > 1 && (commands == 0 || replies.size() < commands);
  }

  @Override
  public void leave() {
    sealed = true;
  }

  @Override
  boolean accepts(Command command, Merge merge) {
    if (command.length(1) != key.length || (merge == Merge.HINCRBY) != (field != null)) {
      return false;
    }
    if (merge.expires()) {
      return expire == null
          ? increments <= 1 || behindExpireNx || !command.is(3, "nx")
          : command.hasFrame(expire);
    }
    return merge.increments()
        && Long.signum(merge.delta(command)) == Long.signum(sum)
        && permits.allowsCombining(merge)
        && (expire == null || (permits.allowsMulti() && (behindExpireNx || !expiresOnlyOnce)));
  }

  @Override
  void add(Command command, Merge merge, Caller caller, boolean again) {
    long delta = merge.delta(command);
    if (callers.size() == deltas.length) {
      deltas = Arrays.copyOf(deltas, 4 * deltas.length);
    }
    deltas[callers.size()] = delta;
    callers.add(caller);
    sum += delta;
    if (delta != 0) {
      atomic |= again && expire != null;
      if (increments++ == 0) {
        firstIncrement = command.frame();
      }
    } else if (expire == null) {
      expire = command.frame();
      expiresOnlyOnce = command.is(3, "nx");
    }
  }

  @Override
  public int writeTo(ByteBuf out) {
    sealed = true;
    write(out, atomic ? MULTI : null);
    if (increments > 1) {
      writeSum(out);
    } else {
      write(out, firstIncrement);
    }
    write(out, expire);
    write(out, atomic ? EXEC : null);
    return commands;
  }

  @Override
  public void onReply(long position, Reply reply) {
    replies.add(reply.copy());
    if (replies.size() < commands) {
      return;
    }
    List<Reply> results = atomic ? transactionResults() : replies;
    if (results.isEmpty() || isRefusal(results.get(0))) {
      callers.forEach(caller -> caller.onRefused(position));
    } else {
      answer(results.get(0), results.getLast());
    }
  }

  /** Returns the replies to the increment and the EXPIRE, or none if neither ran. */
  private List<Reply> transactionResults() {
    if (replies.get(0).isError()) { // without MULTI the two ran by themselves
      permits.multiRefused();
      return replies.subList(1, 3);
    }
    if (replies.get(3).isError()) {
      permits.multiRefused();
    }
    return replies.get(3).elements();
  }

  private boolean isRefusal(Reply incremented) {
    if (increments == 0) {
      return false;
    }
    if (incremented.isError("NOPERM")) {
      permits.refused();
      return increments > 1;
    }
    if (increments == 1) {
      permits.accepted(first);
    }
    return increments > 1 && incremented.isError("ERR increment or decrement would overflow");
  }

  private void answer(Reply incremented, Reply expired) {
    // Long.MIN_VALUE parses to NOT_A_NUMBER, which is the same value.
    long value = incremented.integer() - sum;
    boolean expiryTaken = false;
    for (int i = 0; i < callers.size(); i++) {
      Caller caller = callers.get(i);
      value += deltas[i];
      if (deltas[i] == 0) {
        if (expiryTaken && !expired.isError()) {
          caller.onInteger(position, 0);
        } else {
          caller.onReply(position, expired);
        }
        expiryTaken = expiresOnlyOnce;
      } else if (incremented.isError()) {
        caller.onReply(position, incremented);
      } else {
        caller.onInteger(position, value);
      }
    }
  }

  private void writeSum(ByteBuf out) {
    Resp.writeNumber(out, '*', field == null ? 3 : 4);
    Resp.writeBulk(out, field == null ? "INCRBY" : "HINCRBY");
    Resp.writeBulk(out, key);
    if (field != null) {
      Resp.writeBulk(out, field);
    }
    Resp.writeBulk(out, Long.toString(sum));
    commands++;
  }

  private void write(ByteBuf out, byte @Nullable [] command) {
    if (command != null) {
      out.writeBytes(command);
      commands++;
    }
  }
}
