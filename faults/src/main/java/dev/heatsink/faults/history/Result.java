package dev.heatsink.faults.history;

/**
 * How a call ended. Times are those of {@link System#nanoTime}, which a machine's processes share.
 *
 * @param value what a read or an increment returned
 * @param at when the caller had its answer, or {@link #NEVER}
 */
public record Result(Outcome outcome, long value, long at) {
  public static final long NEVER = Long.MAX_VALUE;
  public static final Result UNKNOWN = new Result(Outcome.UNKNOWN, 0, NEVER);

  /** What the caller was told. */
  public enum Outcome {
    DONE,
    /** It has not run, and never will. */
    REFUSED,
    /** It may have run, may run at any later time, or may never run. */
    UNKNOWN,
    /** The reply is none that this call can have. The client's log shows it. */
    GARBLED
  }

  public static Result done(long value) {
    return new Result(Outcome.DONE, value, System.nanoTime());
  }

  public static Result refused() {
    return new Result(Outcome.REFUSED, 0, System.nanoTime());
  }

  public static Result garbled(Call call, Object reply) {
    System.err.println(call + " got " + reply);
    return new Result(Outcome.GARBLED, 0, NEVER);
  }
}
