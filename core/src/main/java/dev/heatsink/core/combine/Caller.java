package dev.heatsink.core.combine;

import dev.heatsink.core.link.Receiver;

/** Gets one call for each write that it put into a batch, in order. */
public interface Caller extends Receiver {
  /** Takes an integer reply. */
  void onInteger(long position, long value);

  /** The combined increment was refused where a single one might not be: send the write alone. */
  void onRefused(long position);
}
