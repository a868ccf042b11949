package dev.heatsink.bench.load;

import dev.heatsink.testkit.RawClient;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.locks.LockSupport;
import org.HdrHistogram.Histogram;

/**
 * A light tenant in an open loop: one thread sends on a schedule, whatever comes back, and another
 * checks and times the replies. A request is timed from its sending, as the sender's own lateness
 * would pad the quiet figure and flatter the ratio.
 */
public final class Bystander {
  private Bystander() {}

  /** Returns the latencies in nanoseconds. It throws at a wrong reply, such as a refusal. */
  public static Histogram measure(int port, List<Exchange> script, int perSecond, Duration length) {
    AtomicLongArray sentAt = new AtomicLongArray((int) (length.toMillis() * perSecond / 1000));
    try (RawClient client = RawClient.connect(port)) {
      client.call("PING");
      CompletableFuture<Void> sending =
          CompletableFuture.runAsync(
              () -> send(client.socket(), script, perSecond, sentAt),
              task -> new Thread(task, "bystander").start());
      Histogram latencies = receive(client.socket(), script, sentAt);
      sending.join();
      return latencies;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void send(
      Socket socket, List<Exchange> script, int perSecond, AtomicLongArray sentAt) {
    long start = System.nanoTime();
    try {
      for (int i = 0; i < sentAt.length(); i++) {
        LockSupport.parkNanos(start + TimeUnit.SECONDS.toNanos(i) / perSecond - System.nanoTime());
        sentAt.set(i, System.nanoTime());
        socket.getOutputStream().write(script.get(i % script.size()).request);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Histogram receive(Socket socket, List<Exchange> script, AtomicLongArray sentAt)
      throws IOException {
    Histogram latencies = new Histogram(TimeUnit.MINUTES.toNanos(5), 3);
    ReplyChecker checker = new ReplyChecker(script.toArray(Exchange[]::new), 0);
    byte[] bytes = new byte[64 << 10];
    for (int answered = 0; answered < sentAt.length(); ) {
      int length = socket.getInputStream().read(bytes);
      long now = System.nanoTime();
      if (length < 0) {
        throw new IllegalStateException("the server closed the light tenant's connection");
      }
      for (int replies = checker.accept(bytes, length); replies > 0; replies--) {
        latencies.recordValue(now - sentAt.get(answered++));
      }
    }
    return latencies;
  }
}
