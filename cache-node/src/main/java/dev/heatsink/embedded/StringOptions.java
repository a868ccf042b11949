package dev.heatsink.embedded;

import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The options of SET and GETEX. */
final class StringOptions {
  private static final Set<String> COMPARISONS = Set.of("ifeq", "ifne", "ifdeq", "ifdne");

  private final Call call;
  private final Set<String> flags = new HashSet<>();
  private @Nullable Deadline deadline;
  private int deadlineArgument;

  /** Reads the arguments from {@code first} on: a deadline and any of the {@code known} flags. */
  StringOptions(Call call, int first, Set<String> known) {
    this.call = call;
    for (int i = first; i < call.count(); i++) {
      String option = call.word(i);
      Deadline named = Deadline.named(option);
      if (known.contains(option)) {
        flags.add(option);
      } else if (named != null && (deadline == null || deadline == named) && i + 1 < call.count()) {
        deadline = named;
        deadlineArgument = ++i;
      } else {
        throw COMPARISONS.contains(option)
            ? CommandError.unsupportedOption(option)
            : CommandError.syntax();
      }
    }
    if ((has("nx") && has("xx")) || (deadline != null && (has("keepttl") || has("persist")))) {
      throw CommandError.syntax();
    }
  }

  boolean has(String flag) {
    return flags.contains(flag);
  }

  /** Returns the deadline given, or {@link Database#NEVER}. */
  long expiresAt() {
    return deadline == null ? Database.NEVER : deadline.readPositive(call, deadlineArgument);
  }
}
