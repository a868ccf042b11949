package dev.heatsink.limit;

import dev.heatsink.command.Spec;
import dev.heatsink.core.link.Identity;
import dev.heatsink.core.resp.Command;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/** Charges one connection's requests to their tenants. The connection's loop owns it. */
final class Account implements ObjIntConsumer<Command> {
  private static final int PREFIX_SEATS = 0;
  private static final int USER_SEATS = 1;
  private static final int PREFIX_RATE = 2;
  private static final int USER_RATE = 3;
  private static final int MOST_PREFIX_BYTES = 64;

  private final Allowances allowances;

  // The seats that unanswered requests hold, oldest first, and in a ring where those start.
  private final ArrayDeque<Allowance> seats = new ArrayDeque<>(0);
  private long[] starts = new long[2];
  private int oldest;

  // Of the request at hand.
  private final @Nullable Allowance[] due = new Allowance[USER_RATE + 1];
  private @Nullable Identity identity;
  private String user = "";
  private int firstKey;

  Account(Allowances allowances) {
    this.allowances = allowances;
  }

  /** Finds the limits that a request falls under. Of several keys, the first with one counts. */
  @SuppressWarnings("ReferenceEquality") // a login keeps its identity until that changes
  void read(Command command, Spec spec, Identity who) {
    if (who != identity) {
      identity = who;
      user = who.user();
      due[USER_SEATS] = allowances.seatsByUser.get(user);
      due[USER_RATE] = allowances.rateByUser.get(user);
    }
    due[PREFIX_SEATS] = null;
    due[PREFIX_RATE] = null;
    firstKey = 0;
    spec.forEachKey(command, this);
  }

  @Override
  public void accept(Command command, int key) {
    firstKey = firstKey == 0 ? key : firstKey;
    if (due[PREFIX_SEATS] == null) {
      due[PREFIX_SEATS] = allowances.seatsByPrefix.find(command, key);
    }
    if (due[PREFIX_RATE] == null) {
      due[PREFIX_RATE] = allowances.rateByPrefix.find(command, key);
    }
  }

  boolean namesKey() {
    return firstKey > 0;
  }

  /** Returns a hash of the user and the prefix: one with a limit, or else up to the first colon. */
  int tenant(Command command) {
    Allowance named = due[PREFIX_RATE] == null ? due[PREFIX_SEATS] : due[PREFIX_RATE];
    if (named != null || firstKey == 0) {
      return user.hashCode() + System.identityHashCode(named);
    }
    int hash = user.hashCode();
    int from = command.from(firstKey);
    for (int i = 0; i < Math.min(command.length(firstKey), MOST_PREFIX_BYTES); i++) {
      hash = 31 * hash + command.data()[from + i];
      if (command.data()[from + i] == ':') {
        return hash;
      }
    }
    return user.hashCode();
  }

  /**
   * Charges the request to all its limits and returns null, or to none and returns the full one.
   */
  @Nullable Allowance charge(long start, long now) {
    for (int i = 0; i < due.length; i++) {
      Allowance allowance = due[i];
      if (allowance != null && !allowance.take(now)) {
        giveBackBefore(i);
        return allowance;
      }
    }
    hold(due[PREFIX_SEATS], start);
    hold(due[USER_SEATS], start);
    return null;
  }

  /** Frees the seats of the requests that start at or before {@code start}. */
  void settleThrough(long start) {
    while (!seats.isEmpty() && starts[oldest] <= start) {
      seats.remove().giveBack();
      oldest = (oldest + 1) % starts.length;
    }
  }

  private void giveBackBefore(int end) {
    for (int i = 0; i < end; i++) {
      Allowance taken = due[i];
      if (taken != null) {
        taken.giveBack();
      }
    }
  }

  private void hold(@Nullable Allowance seat, long start) {
    if (seat == null) {
      return;
    }
    int size = seats.size();
    if (size == starts.length) { // two copies side by side hold the ring in one piece
      starts = Arrays.copyOf(starts, 2 * size);
      System.arraycopy(starts, 0, starts, size, size);
    }
    starts[(oldest + size) % starts.length] = start;
    seats.add(seat);
  }
}
