package dev.heatsink.faults.history;

import dev.heatsink.faults.history.Call.Verb;
import dev.heatsink.faults.history.Result.Outcome;

/** A call, a time before it was sent, and its result. */
public record Op(Call call, long invoked, Result result) {
  public Cell cell() {
    return call.cell();
  }

  public long completed() {
    return result.at();
  }

  public boolean isRead() {
    return call.verb() == Verb.READ;
  }

  /** Returns whether its reply is judged as a read's. A total is settled for an increment too. */
  public boolean observes() {
    return isRead() || (call.verb() == Verb.INCREMENT && cell().kind().isTotal());
  }

  public boolean isDone() {
    return result.outcome() == Outcome.DONE;
  }

  /** Returns whether it has changed its cell, or may have. */
  public boolean mayHaveWritten() {
    return !isRead() && result.outcome() != Outcome.REFUSED;
  }

  @Override
  public String toString() {
    return "%s #%d: %s %s%s, %s, from %d to %s"
        .formatted(
            call.session(),
            call.sequence(),
            call.verb(),
            cell(),
            isRead() ? "" : " " + call.argument(),
            isDone() ? "gave " + result.value() : result.outcome(),
            invoked,
            completed() == Result.NEVER ? "never" : completed());
  }
}
