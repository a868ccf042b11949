package dev.heatsink.sketch;

/** All that one measure saw in a window, as counted by sketches of the given width. */
record Traffic(double total, double distinctKeys, int width) {

  /** A key's count, less what other keys are expected to have put on one of its counters. */
  double withoutNoise(double count) {
    return count - Math.max(0, total - count) / width;
  }

  double meanShare() {
    return 1 / Math.max(1, distinctKeys);
  }
}
