package dev.heatsink.heat;

/** Traffic as it is counted: one sample, or many. See {@link Rates}. */
final class Tally {
  /** So many bytes are as much of a burden as one request. */
  private static final int BYTES_PER_REQUEST = 1024;

  long reads;
  long writes;
  long bytes;
  long timed;
  double seconds;

  void add(Tally other) {
    reads += other.reads;
    writes += other.writes;
    bytes += other.bytes;
    timed += other.timed;
    seconds += other.seconds;
  }

  long burden() {
    return reads + writes + bytes / BYTES_PER_REQUEST;
  }

  Rates overOneSecond() {
    return new Rates((double) reads, (double) writes, (double) bytes, (double) timed, seconds);
  }
}
