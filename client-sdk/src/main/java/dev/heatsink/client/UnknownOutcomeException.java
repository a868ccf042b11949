package dev.heatsink.client;

/**
 * A write may have run, in whole or in part, may still run, or may never run: usually it was sent
 * and no answer came. The client does not repeat it: only the caller knows whether twice is worse
 * than never.
 */
public final class UnknownOutcomeException extends HeatsinkException {
  /** Makes an exception. The client makes its own; this serves tests of their handling. */
  public UnknownOutcomeException(String message) {
    super(message);
  }
}
