package dev.heatsink.cli;

/** One of the demo's checks failed. The message says what was expected, and what was found. */
final class DemoFailure extends RuntimeException {
  DemoFailure(String message) {
    super(message);
  }
}
