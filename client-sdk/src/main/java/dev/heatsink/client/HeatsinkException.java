package dev.heatsink.client;

/**
 * A call failed: no node could take it, or the origin refused it. A write did not take effect,
 * unless this is an {@link UnknownOutcomeException}.
 */
public class HeatsinkException extends RuntimeException {
  /** Makes an exception. The client makes its own; this serves tests of their handling. */
  public HeatsinkException(String message) {
    super(message);
  }
}
