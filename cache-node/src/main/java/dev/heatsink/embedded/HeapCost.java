package dev.heatsink.embedded;

import dev.heatsink.core.resp.Command;
import dev.heatsink.core.resp.Key;

/** Estimates of heap use in bytes, for a 64-bit JVM with compressed pointers. */
final class HeapCost {
  /** A node of a linked hash map, with its share of the buckets. */
  static final int MAP_NODE = 48;

  static final int TREE_NODE = 40;

  /** A collection with nothing in it: the value, its table, the map and the first buckets. */
  static final int COLLECTION = 192;

  /** What an argument costs beyond its bytes if it is stored, in the dearest kind of value. */
  private static final int STORED_ARGUMENT = 128;

  private HeapCost() {}

  static long ofArray(int length) {
    return (16L + length + 7) & ~7;
  }

  static long of(String text) {
    return 24 + ofArray(text.length());
  }

  static long of(Key key) {
    return 32 + ofArray(key.length());
  }

  /** Returns about the most that a write can add. */
  static long ofStoring(Command write) {
    return write.size() + (long) STORED_ARGUMENT * write.count();
  }
}
