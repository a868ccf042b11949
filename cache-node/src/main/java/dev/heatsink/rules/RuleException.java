package dev.heatsink.rules;

/** A rule or a move was refused, or has failed. The message says why, in words for an operator. */
public final class RuleException extends RuntimeException {
  public RuleException(String message) {
    super(message, null, false, false);
  }

  public static void require(boolean condition, String otherwise) {
    if (!condition) {
      throw new RuleException(otherwise);
    }
  }
}
