package dev.heatsink.core.resp;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;

/**
 * Large arrays that inboxes have given up. A new one has to be zeroed and lies in cold memory,
 * which costs more than passing its bytes on. Any thread may use it; only large values come here.
 */
final class SpareArrays {
  private final long mostBytes;
  private final Deque<byte[]> newestFirst = new ArrayDeque<>();
  private long bytes;

  SpareArrays(long mostBytes) {
    this.mostBytes = mostBytes;
  }

  /** Returns an array of this length, with any content. */
  byte[] take(int length) {
    synchronized (this) {
      for (Iterator<byte[]> spares = newestFirst.iterator(); spares.hasNext(); ) {
        byte[] spare = spares.next();
        if (spare.length == length) {
          spares.remove();
          bytes -= length;
          return spare;
        }
      }
    }
    return new byte[length];
  }

  /** Keeps an array that nobody uses any more, at the expense of the oldest. */
  synchronized void give(byte[] array) {
    if (array.length <= mostBytes / 4) {
      newestFirst.addFirst(array);
      bytes += array.length;
      while (bytes > mostBytes) {
        bytes -= newestFirst.removeLast().length;
      }
    }
  }
}
