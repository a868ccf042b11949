package dev.heatsink.core.resp;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;

/**
 * Large arrays that inboxes have given up. A new one has to be zeroed and lies in cold memory,
 * which costs more than passing its bytes on; and Netty's pool frees a chunk as soon as it is
 * empty. Any thread may use it; only large input comes here.
 */
final class SpareArrays {
  private final long mostBytes;
  private final NavigableMap<Integer, Deque<byte[]>> byLength = new TreeMap<>();
  private long bytes;

  SpareArrays(long mostBytes) {
    this.mostBytes = mostBytes;
  }

  /** Returns an array of this length, with any content. */
  byte[] take(int length) {
    synchronized (this) {
      if (byLength.containsKey(length)) {
        return remove(length);
      }
    }
    return new byte[length];
  }

  /** Keeps an array that nobody uses any more, at the expense of those of other lengths. */
  synchronized void give(byte[] array) {
    if (array.length > mostBytes / 4) {
      return;
    }
    while (bytes + array.length > mostBytes) {
      remove(byLength.lastKey() == array.length ? byLength.firstKey() : byLength.lastKey());
    }
    byLength.computeIfAbsent(array.length, _ -> new ArrayDeque<>()).push(array);
    bytes += array.length;
  }

  private byte[] remove(int length) {
    Deque<byte[]> newestFirst = Objects.requireNonNull(byLength.get(length));
    byte[] spare = newestFirst.pop();
    if (newestFirst.isEmpty()) {
      byLength.remove(length);
    }
    bytes -= length;
    return spare;
  }
}
