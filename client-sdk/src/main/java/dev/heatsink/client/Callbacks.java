package dev.heatsink.client;

import io.netty.channel.EventLoop;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Runs users' code away from the loop. One thread takes a whole run of replies for one wake-up. If
 * the queue falls behind because callbacks block, perhaps on futures behind them, more threads
 * join.
 */
@SuppressWarnings("FutureReturnValueIgnored") // the check is never cancelled
final class Callbacks {
  private static final int MOST_THREADS = 256;
  private static final long CHECK_MILLIS = 5;
  private static final int CHECKS_PER_SECOND = 200;
  private static final int CORES = Runtime.getRuntime().availableProcessors();
  private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

  /** While one stays queued from check to check, so has all ahead of it. Tasks need no clock. */
  private static final class Marker implements Runnable {
    volatile boolean queued;

    @Override
    public void run() {
      queued = false;
    }
  }

  private final EventLoop loop;
  private final Queue<Runnable> queue = new ConcurrentLinkedQueue<>();
  private final AtomicInteger running = new AtomicInteger();
  private final Set<Thread> workers = ConcurrentHashMap.newKeySet();
  private final Marker marker = new Marker();
  private final ExecutorService pool =
      Executors.newCachedThreadPool(new DefaultThreadFactory("heatsink-callback", true));

  // The loop owns these.
  private boolean wakeScheduled;
  private boolean checkScheduled;
  private @Nullable Runnable lastHead;
  private int stillChecks;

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

  @SuppressWarnings("ReferenceEquality") // the very same callback
  private void check() {
    checkScheduled = false;
    Runnable head = queue.peek();
    stillChecks = head != null && head == lastHead ? stillChecks + 1 : 0;
    lastHead = head;
    if (head == null) {
      return;
    }
    scheduleCheck();
    if (!marker.queued) {
      marker.queued = true;
      add(marker);
    } else if (needsThread()) {
      addThread();
    }
  }

  /** Judges a queue that is late. No cap holds for one that stands still: it may be deadlocked. */
  private boolean needsThread() {
    int threads = running.get();
    long computing = workers.stream().filter(Callbacks::isComputing).count();
    if (2 * computing < Math.min(threads, CORES)) {
      return threads < MOST_THREADS || stillChecks > 0;
    }
    // Threads beyond the cores do nothing for callbacks that compute, unless those never end.
    return stillChecks > (threads <= CORES ? 0 : CHECKS_PER_SECOND);
  }

  /** A thread that waits for a socket is runnable too, but in native code. */
  private static boolean isComputing(Thread worker) {
    ThreadInfo info =
        worker.getState() == Thread.State.RUNNABLE
            ? THREADS.getThreadInfo(worker.threadId())
            : null;
    return info != null && !info.isInNative();
  }

  private void addThread() {
    running.incrementAndGet();
    try {
      pool.execute(this::drain);
    } catch (OutOfMemoryError noMoreThreads) {
      running.decrementAndGet(); // the next check tries again
    }
  }

  private void drain() {
    workers.add(Thread.currentThread());
    do {
      for (Runnable task = queue.poll(); task != null; task = queue.poll()) {
        task.run();
      }
      running.decrementAndGet();
    } while (!queue.isEmpty() && running.compareAndSet(0, 1)); // one came as this was leaving
    workers.remove(Thread.currentThread());
  }
}
