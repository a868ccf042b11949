package dev.heatsink.client;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.netty.channel.DefaultEventLoop;
import io.netty.channel.EventLoop;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class CallbacksTest {
  private final EventLoop loop = new DefaultEventLoop();
  private final Callbacks callbacks = new Callbacks(loop);
  private final Set<Thread> threads = ConcurrentHashMap.newKeySet();
  private final Semaphore finished = new Semaphore(0);

  @AfterEach
  void close() {
    loop.shutdownGracefully(0, 1, SECONDS).awaitUninterruptibly();
    callbacks.close();
  }

  @Test
  void anyNumberMayWaitForOneBehindThem() throws InterruptedException {
    CompletableFuture<Boolean> last = new CompletableFuture<>();
    queue(270, last::join);
    queue(1, () -> last.complete(true));
    assertThat(finished.tryAcquire(271, 60, SECONDS)).isTrue();
  }

  @Test
  void thoseThatBlockBrieflyGetMoreThreads() throws InterruptedException {
    CountDownLatch enough = new CountDownLatch(1);
    queue(
        2000,
        () -> {
          if (threads.size() >= 16) {
            enough.countDown();
          }
          awaitBriefly(enough);
        });
    assertThat(finished.tryAcquire(2000, 60, SECONDS)).isTrue();
    assertThat(enough.getCount()).isZero();
  }

  @Test
  void thoseThatComputeGetLittleMoreThanTheCores() throws InterruptedException {
    queue(
        1000,
        () -> {
          long began = System.nanoTime();
          while (System.nanoTime() - began < MILLISECONDS.toNanos(2)) {
            Thread.onSpinWait();
          }
        });
    assertThat(finished.tryAcquire(1000, 60, SECONDS)).isTrue();
    assertThat(threads).hasSizeLessThan(Runtime.getRuntime().availableProcessors() + 8);
  }

  private void queue(int count, Runnable work) {
    Runnable task =
        () -> {
          threads.add(Thread.currentThread());
          work.run();
          finished.release();
        };
    // The queue tells its tasks apart, so each is an object of its own.
    loop.execute(() -> IntStream.range(0, count).forEach(_ -> callbacks.add(task::run)));
  }

  private static boolean awaitBriefly(CountDownLatch latch) {
    try {
      return latch.await(1, MILLISECONDS);
    } catch (InterruptedException unexpected) {
      throw new AssertionError(unexpected);
    }
  }
}
