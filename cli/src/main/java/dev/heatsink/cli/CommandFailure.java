package dev.heatsink.cli;

/** Ends a command with exit code 1. The message says why, in words for the operator. */
final class CommandFailure extends RuntimeException {
  CommandFailure(String message) {
    super(Output.printable(message));
  }
}
