package dev.heatsink.client;

import io.netty.channel.EventLoop;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Runs users' code away from the loop. One thread takes a whole run of replies for one wake-up. If
 * the queue stands still because a callback blocks, perhaps on a future behind it, another joins.
 */
@SuppressWarnings("FutureReturnValueIgnored") // the check is never cancelled
final class Callbacks {
  private static final int MOST_THREADS = 256;
  private static final long CHECK_MILLIS = 5;

  private final EventLoop loop;
  private final Queue<Runnable> queue = new ConcurrentLinkedQueue<>();
  private final AtomicInteger running = new AtomicInteger();
  private final ExecutorService pool =
      Executors.newCachedThreadPool(new DefaultThreadFactory("heatsink-callback", true));

  // The loop owns these.
  private boolean wakeScheduled;
  private boolean checkScheduled;
  private @Nullable Runnable lastHead;

  Callbacks(EventLoop loop) {
    this.loop = loop;
  }

  /** Queues a task that does not throw. Only the loop may call this. */
  void add(Runnable task) {
    queue.add(task);
    if (!wakeScheduled && !loop.isShuttingDown()) {
      wakeScheduled = true;
      loop.execute(this::wake);
    }
  }

  /** Sees to what is left, once the loop has ended. */
  void close() {
    if (!queue.isEmpty()) {
      addThread();
    }
    pool.shutdown();
  }

  private void wake() {
    wakeScheduled = false;
    if (running.compareAndSet(0, 1)) {
      pool.execute(this::drain);
    }
    scheduleCheck();
  }

  private void scheduleCheck() {
    if (!checkScheduled) {
      checkScheduled = true;
      loop.schedule(this::check, CHECK_MILLIS, TimeUnit.MILLISECONDS);
    }
  }

  private void check() {
    checkScheduled = false;
    Runnable head = queue.peek();
    if (head != null) {
      if (head == lastHead && running.get() < MOST_THREADS) {
        addThread();
      }
      scheduleCheck();
    }
    lastHead = head;
  }

  private void addThread() {
    running.incrementAndGet();
    pool.execute(this::drain);
  }

  private void drain() {
    do {
      for (Runnable task = queue.poll(); task != null; task = queue.poll()) {
        task.run();
      }
      running.decrementAndGet();
    } while (!queue.isEmpty() && running.compareAndSet(0, 1)); // one came as this was leaving
  }
}
