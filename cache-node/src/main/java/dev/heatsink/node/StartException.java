package dev.heatsink.node;

import org.jspecify.annotations.Nullable;

/** A node could not start. The message says why, in words for whoever set it up. */
public final class StartException extends RuntimeException {
  StartException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
