package dev.heatsink.core.resp;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.PooledByteBufAllocator;
import org.jspecify.annotations.Nullable;

/**
 * The bytes that a socket has delivered and its reader still needs, in one array. They are
 * addressed by their offset in the whole stream, which stays put when the array moves. An empty
 * inbox holds no memory. One event loop owns it.
 */
public final class Inbox {
  /** What its reader should let it hold: enough for Redis's largest value, if the heap allows. */
  public static final int MOST_BYTES =
      (int) Math.min(600 << 20, Runtime.getRuntime().maxMemory() / 8);

  private static final byte[] NOTHING = {};
  private static final int MIN_CAPACITY = 1024;
  private static final int MAX_DOUBLED_CAPACITY = 640 << 20;

  private @Nullable ByteBuf storage;
  private byte[] array = NOTHING;
  private long offsetOfIndexZero;
  private long start;
  private long end;

  /** Appends the readable bytes of {@code bytes}, which the caller still has to release. */
  public void append(ByteBuf bytes) {
    int length = bytes.readableBytes();
    if (storage == null || index(end) - storage.arrayOffset() > storage.capacity() - length) {
      moveToStorageFor(size() + length);
    }
    bytes.getBytes(bytes.readerIndex(), array, index(end), length);
    end += length;
  }

  /** Gives up the bytes before {@code offset}. */
  public void discardBefore(long offset) {
    start = offset;
    if (start == end && storage != null) {
      storage.release();
      storage = null;
      array = NOTHING;
    }
  }

  /** Gives up all bytes. */
  public void clear() {
    discardBefore(end);
  }

  /** Returns the array that holds the bytes until the next append or discard. */
  public byte[] array() {
    return array;
  }

  /** Returns where in {@link #array} the byte at {@code offset} is. */
  public int index(long offset) {
    return (int) (offset - offsetOfIndexZero);
  }

  /** Returns the offset of the first byte held. */
  public long start() {
    return start;
  }

  /** Returns the offset after the last byte held. */
  public long end() {
    return end;
  }

  public int size() {
    return (int) (end - start);
  }

  // Doubling keeps the copying linear in the size of a value that arrives in many pieces.
  private void moveToStorageFor(int needed) {
    long roomy = storage == null ? MIN_CAPACITY : Math.min(2L * needed, MAX_DOUBLED_CAPACITY);
    int capacity = (int) Math.max(needed, roomy);
    ByteBuf next = PooledByteBufAllocator.DEFAULT.heapBuffer(capacity, capacity);
    if (storage != null) {
      next.setBytes(0, array, index(start), size());
      storage.release();
    }
    storage = next;
    array = next.array();
    offsetOfIndexZero = start - next.arrayOffset();
  }
}
