package dev.heatsink.embedded;

/** A refusal, whose message is the error reply. It is thrown before any change or other reply. */
final class CommandError extends RuntimeException {
  private static final int MAX_QUOTED_CHARS = 128;

  CommandError(String message) {
    super(message, null, false, false);
  }

  static CommandError syntax() {
    return new CommandError("ERR syntax error");
  }

  static CommandError arity(String command) {
    return new CommandError("ERR wrong number of arguments for '" + command + "' command");
  }

  static CommandError wrongType() {
    return new CommandError("WRONGTYPE Operation against a key holding the wrong kind of value");
  }

  static CommandError outOfMemory() {
    return new CommandError("OOM command not allowed when used memory > 'maxmemory'.");
  }

  static CommandError unsupportedOption(String option) {
    return needsRedis("unsupported option", option);
  }

  static CommandError needsRedis(String problem, String name) {
    return new CommandError(
        "ERR %s '%s' for the embedded origin: it needs Redis (start the node with --origin redis://...)"
            .formatted(problem, name.substring(0, Math.min(name.length(), MAX_QUOTED_CHARS))));
  }

  String reply() {
    return String.valueOf(getMessage());
  }
}
