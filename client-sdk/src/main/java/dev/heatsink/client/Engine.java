package dev.heatsink.client;

import io.lettuce.core.resource.DefaultEventLoopGroupProvider;
import io.lettuce.core.resource.EventLoopGroupProvider;
import io.lettuce.core.resource.ThreadFactoryProvider;
import io.lettuce.core.resource.Transports;
import io.netty.channel.EventLoop;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Carries calls from any thread to the client's one event loop, and their results back. */
@SuppressWarnings("FutureReturnValueIgnored") // timers and listeners need no watching
final class Engine {
  static final String CLOSED = "the client is closed";

  // Lettuce's channels run on this loop, so the transport has to be its choice.
  private final EventLoopGroupProvider threads =
      new DefaultEventLoopGroupProvider(
          1, (ThreadFactoryProvider) _ -> new DefaultThreadFactory("heatsink-loop", true));
  private final EventLoop loop = threads.allocate(Transports.eventLoopGroupClass()).next();
  private final Callbacks callbacks = new Callbacks(loop);
  private final AtomicInteger pending = new AtomicInteger();
  private final CompletableFuture<Boolean> idle = new CompletableFuture<>();
  private final int maxPending;
  private volatile boolean closing;

  Engine(int maxPending) {
    this.maxPending = maxPending;
  }

  EventLoop loop() {
    return loop;
  }

  int pending() {
    return pending.get();
  }

  /** Runs a call, and finishes it on this thread. */
  <R, T extends @Nullable Object> T await(Op<R, T> op) {
    Blocking<R> call = new Blocking<>(op);
    submit(call);
    R result;
    try {
      result = call.result.join();
    } catch (CompletionException wrapped) {
      throw forThisThread(cause(wrapped));
    }
    return op.finish().apply(result);
  }

  /** Runs a call, and finishes it on a callback thread. */
  <R, T extends @Nullable Object> CompletableFuture<T> async(Op<R, T> op) {
    Async<R, T> call = new Async<>(op);
    try {
      submit(call);
    } catch (HeatsinkException refused) {
      call.result.completeExceptionally(refused);
    }
    return call.result;
  }

  /** Counts work that an admitted call has left running, or its end. */
  void countUnderWay(int more) {
    release(-more);
  }

  Future<?> after(long millis, Runnable task) {
    return loop.schedule(task, millis, TimeUnit.MILLISECONDS);
  }

  void every(long millis, Runnable task) {
    loop.scheduleWithFixedDelay(task, millis, millis, TimeUnit.MILLISECONDS);
  }

  /** Waits for calls under way, and then has {@code abort} fail the rest on the loop. */
  synchronized void close(Duration patience, Runnable abort) {
    if (closing) {
      return;
    }
    closing = true;
    release(0);
    idle.completeOnTimeout(false, patience.toMillis(), TimeUnit.MILLISECONDS).join();
    loop.submit(abort).awaitUninterruptibly();
    threads.shutdown(0, 1, TimeUnit.SECONDS);
    loop.terminationFuture().awaitUninterruptibly(2, TimeUnit.SECONDS);
    callbacks.close();
  }

  static Throwable cause(Throwable failure) {
    Throwable cause = failure.getCause();
    return failure instanceof CompletionException && cause != null ? cause : failure;
  }

  /** Many callers can share one failure, whose stack trace is the loop's. */
  private static HeatsinkException forThisThread(Throwable failure) {
    String message = String.valueOf(failure.getMessage());
    if (failure instanceof UnknownOutcomeException) {
      return new UnknownOutcomeException(message);
    }
    HeatsinkException own = new HeatsinkException(message);
    if (!(failure instanceof HeatsinkException)) {
      own.initCause(failure);
    }
    return own;
  }

  private void submit(Call<?> call) {
    int weight = call.op.weight();
    int before = pending.getAndAdd(weight);
    try {
      if (weight > 0 && closing) {
        throw new HeatsinkException(CLOSED);
      }
      if (weight > 0 && before >= maxPending) {
        throw new HeatsinkException("too many calls are under way (maxPending); nothing was sent");
      }
      loop.execute(call);
    } catch (HeatsinkException | RejectedExecutionException refused) {
      release(weight);
      throw refused instanceof HeatsinkException known ? known : new HeatsinkException(CLOSED);
    }
  }

  private void release(int weight) {
    if (pending.addAndGet(-weight) == 0 && closing) {
      idle.complete(true);
    }
  }

  /** The part of a call that runs on the loop. */
  private abstract static class Call<R> implements Runnable, BiConsumer<R, @Nullable Throwable> {
    final Op<R, ?> op;

    Call(Op<R, ?> op) {
      this.op = op;
    }

    @Override
    public final void run() {
      CompletableFuture<R> started;
      try {
        started = op.start().get();
      } catch (RuntimeException | OutOfMemoryError failure) { // or the caller would wait for ever
        started = CompletableFuture.failedFuture(failure);
      }
      started.whenComplete(this);
    }
  }

  private final class Blocking<R> extends Call<R> {
    final CompletableFuture<R> result = new CompletableFuture<>();

    Blocking(Op<R, ?> op) {
      super(op);
    }

    @Override
    public void accept(R value, @Nullable Throwable failure) {
      release(op.weight());
      if (failure == null) {
        result.complete(value);
      } else {
        result.completeExceptionally(failure);
      }
    }
  }

  private final class Async<R, T extends @Nullable Object> extends Call<R> {
    final CompletableFuture<T> result = new CompletableFuture<>();
    private final Op<R, T> whole;

    Async(Op<R, T> op) {
      super(op);
      whole = op;
    }

    @Override
    public void accept(R value, @Nullable Throwable failure) {
      callbacks.add(() -> finish(value, failure));
    }

    // A call is pending until here, which bounds the callbacks' queue too.
    private void finish(R value, @Nullable Throwable failure) {
      release(op.weight());
      if (failure != null) {
        result.completeExceptionally(cause(failure));
        return;
      }
      try {
        result.complete(whole.finish().apply(value));
      } catch (Throwable thrown) {
        result.completeExceptionally(thrown);
      }
    }
  }
}
