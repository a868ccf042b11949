package dev.heatsink.core.resp;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.PooledByteBufAllocator;
import io.netty.buffer.Unpooled;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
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

  /** Bytes in a larger array are never overwritten, so others can go on reading them. */
  static final int MOST_REUSED_BYTES = 4 << 20;

  /** More than one read of a socket brings. */
  private static final int LOW_ROOM_BYTES = 256 << 10;

  private static final byte[] NOTHING = {};
  private static final int MIN_CAPACITY = 1024;
  private static final int MAX_DOUBLED_CAPACITY = MOST_BYTES + (1 << 20);
  private static final int MOST_SPARSE_CAPACITY = 256 << 10;
  private static final int ARRAY_HEADER_BYTES = 32;
  private static final int PAGE_BYTES = 8 << 10;
  private static final PooledByteBufAllocator POOL = newPool();

  /** The pool keeps no larger ones ready for a thread. */
  private static final int MOST_POOLED_BYTES = 32 << 10;

  private static final SpareArrays SPARES =
      new SpareArrays(Math.min(128 << 20, Runtime.getRuntime().maxMemory() / 64));

  private @Nullable ByteBuf storage;
  private byte[] array = NOTHING;
  private long offsetOfIndexZero;
  private long start;
  private long end;

  /** Reads all of {@code bytes}, which the caller still has to release. */
  public void append(ByteBuf bytes) {
    append(bytes, bytes.readableBytes());
  }

  void append(ByteBuf bytes, int length) {
    if (storage == null || freeBytes() < length) {
      makeRoomFor(size() + length);
    }
    bytes.readBytes(array, index(end), length);
    end += length;
  }

  /** Gives up the bytes before {@code offset}. */
  public void discardBefore(long offset) {
    start = offset;
    if (start == end && storage != null) {
      release(storage);
      storage = null;
      array = NOTHING;
    } else if (capacity() > MOST_SPARSE_CAPACITY && size() < capacity() / 8) {
      moveToStorageFor(size()); // or the start of the next command would keep a huge array alive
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

  /** Returns the memory that it takes. */
  public int capacity() {
    return storage == null ? 0 : storage.capacity();
  }

  /** Returns whether it is huge and nearly full, so that growing would hold its loop up. */
  public boolean outgrowsLoop() {
    return capacity() > MOST_REUSED_BYTES && freeBytes() < LOW_ROOM_BYTES;
  }

  /** Has a helper make and fill a larger array, which the loop then takes up if it still fits. */
  @SuppressWarnings("ReferenceEquality")
  public CompletableFuture<?> growOn(Executor helper, Executor loop) {
    byte[] old = array;
    long first = start;
    int from = index(start);
    int copied = size();
    int capacity = roomyCapacity(copied + LOW_ROOM_BYTES);
    return CompletableFuture.supplyAsync(() -> enlarged(old, from, copied, capacity), helper)
        .thenAcceptAsync(
            larger -> {
              if (array == old && end == first + copied) {
                storage = Unpooled.wrappedBuffer(larger);
                array = larger;
                offsetOfIndexZero = first;
              }
            },
            loop);
  }

  // In steps: the collector, and every thread with it, would have to wait for one long copy.
  private static byte[] enlarged(byte[] old, int from, int length, int capacity) {
    byte[] larger = new byte[capacity];
    for (long at = 0; at < length; at += MOST_REUSED_BYTES) {
      System.arraycopy(
          old, from + (int) at, larger, (int) at, (int) Math.min(MOST_REUSED_BYTES, length - at));
    }
    return larger;
  }

  private int freeBytes() {
    return storage == null ? 0 : storage.arrayOffset() + storage.capacity() - index(end);
  }

  // A chunk is a quarter of one of G1's 2,048 regions. Netty's usual 4 MiB would take whole regions
  // that cannot be moved, and a burst of input would leave a small heap too fragmented to use.
  private static PooledByteBufAllocator newPool() {
    long quarterRegion = Long.highestOneBit((Runtime.getRuntime().maxMemory() - 1) / 4096);
    long chunkBytes = Math.clamp(quarterRegion, 256 << 10, 4 << 20);
    return new PooledByteBufAllocator(
        /* preferDirect= */ false,
        /* nHeapArena= */ 2 * Runtime.getRuntime().availableProcessors(),
        /* nDirectArena= */ 0,
        PAGE_BYTES,
        /* maxOrder= */ Long.numberOfTrailingZeros(chunkBytes / PAGE_BYTES),
        PooledByteBufAllocator.defaultSmallCacheSize(),
        PooledByteBufAllocator.defaultNormalCacheSize(),
        /* useCacheForAllThreads= */ false);
  }

  private void makeRoomFor(int needed) {
    // With at least half of it free afterwards, the copying stays linear.
    boolean reusable = capacity() <= MOST_REUSED_BYTES;
    if (storage != null && reusable && needed <= capacity() && size() <= capacity() / 2) {
      System.arraycopy(array, index(start), array, storage.arrayOffset(), size());
      offsetOfIndexZero = start - storage.arrayOffset();
    } else {
      moveToStorageFor(needed);
    }
  }

  // Doubling keeps the copying linear in the size of a value that arrives in many pieces. Powers
  // of two fill the pool's chunks and the heap's regions, so little is taken beyond the capacity.
  private static int roomyCapacity(int needed) {
    long doubled = 2 * Long.highestOneBit(needed + needed / 4L);
    long fitting = doubled > MOST_POOLED_BYTES ? doubled - ARRAY_HEADER_BYTES : doubled;
    return (int) Math.max(needed + needed / 8L, Math.min(fitting, MAX_DOUBLED_CAPACITY));
  }

  private void moveToStorageFor(int needed) {
    boolean fresh = storage == null && needed <= MOST_POOLED_BYTES;
    int capacity = Math.max(MIN_CAPACITY, fresh ? needed : roomyCapacity(needed));
    ByteBuf next =
        capacity <= MOST_POOLED_BYTES
            ? POOL.heapBuffer(capacity, capacity)
            : Unpooled.wrappedBuffer(SPARES.take(capacity));
    if (storage != null) {
      next.setBytes(0, array, index(start), size());
      release(storage);
    }
    storage = next;
    array = next.array();
    offsetOfIndexZero = start - next.arrayOffset();
  }

  private static void release(ByteBuf storage) {
    if (storage.capacity() > MOST_POOLED_BYTES && storage.capacity() <= MOST_REUSED_BYTES) {
      SPARES.give(storage.array());
    }
    storage.release();
  }
}
