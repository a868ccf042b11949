package dev.heatsink.testkit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A loopback TCP proxy that holds traffic back or cuts it, so that a test decides how a race runs.
 * A hold covers all connections, also later ones. In its strings one char stands for one byte.
 *
 * <p>Each direction of a connection has a reading and a writing thread. The proxy's monitor guards
 * all state. A thread waits outside it, so that a byte wakes only its own pipe.
 */
public final class FaultProxy implements AutoCloseable {
  /** A pipe that holds this much stops reading, so the sender feels it as it would a network. */
  private static final int PIPE_CAPACITY = 1 << 20;

  private enum Direction {
    REQUESTS,
    REPLIES
  }

  private final int serverPort;
  private final ServerSocket listener;
  private final List<Pipe> pipes = new ArrayList<>();
  private final Set<Direction> held = EnumSet.noneOf(Direction.class);
  private @Nullable String trigger;
  private volatile long delayNanos;

  private FaultProxy(int serverPort) throws IOException {
    this.serverPort = serverPort;
    listener = new ServerSocket(0, 128, InetAddress.getLoopbackAddress());
  }

  /** Starts a proxy on a free port, in front of this loopback port. */
  public static FaultProxy to(int serverPort) {
    try {
      FaultProxy proxy = new FaultProxy(serverPort);
      spawn(proxy::accept);
      return proxy;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public int port() {
    return listener.getLocalPort();
  }

  public String uri() {
    return "redis://127.0.0.1:" + port();
  }

  public synchronized void holdRequests() {
    held.add(Direction.REQUESTS);
  }

  public synchronized void holdReplies() {
    held.add(Direction.REPLIES);
  }

  /** Starts to hold replies just before a request that contains this text reaches the server. */
  public synchronized void holdRepliesFromRequest(String text) {
    trigger = text;
  }

  /** Passes nothing on in either direction, and leaves the connections open. */
  public synchronized void goSilent() {
    holdRequests();
    holdReplies();
  }

  /** Holds each piece of traffic up for this long, in both directions. */
  public void delay(Duration delay) {
    delayNanos = delay.toNanos();
  }

  /** Delivers what was held, and lets traffic flow again. */
  public synchronized void release() {
    held.clear();
    trigger = null;
    delayNanos = 0;
    pipes.forEach(Pipe::wake);
  }

  /** Closes every connection and loses what it held. New connections are accepted. */
  public synchronized void cut() {
    List.copyOf(pipes).forEach(Pipe::close);
  }

  public String heldRequests() {
    return heldBytes(Direction.REQUESTS);
  }

  public String heldReplies() {
    return heldBytes(Direction.REPLIES);
  }

  @Override
  public synchronized void close() {
    closeNow(listener);
    cut();
  }

  private synchronized String heldBytes(Direction direction) {
    return pipes.stream()
        .filter(pipe -> pipe.direction == direction && held.contains(direction))
        .map(pipe -> pipe.pending)
        .collect(Collectors.joining());
  }

  private void accept() {
    while (!listener.isClosed()) {
      try {
        join(listener.accept());
      } catch (IOException closedOrRefused) {
        // A client whose server is down has been hung up on; the next one may fare better.
      }
    }
  }

  private synchronized void join(Socket client) throws IOException {
    if (listener.isClosed()) { // it was accepted just before, and must not outlive the proxy
      client.close();
      return;
    }
    try {
      Socket server = new Socket(InetAddress.getLoopbackAddress(), serverPort);
      new Pipe(Direction.REQUESTS, client, server).start();
      new Pipe(Direction.REPLIES, server, client).start();
    } catch (IOException e) {
      client.close();
      throw e;
    }
  }

  private static void spawn(Runnable task) {
    Thread thread = new Thread(task, "fault-proxy");
    thread.setDaemon(true);
    thread.start();
  }

  private static void closeNow(Closeable socket) {
    try {
      socket.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** One direction of one connection. The end of its input is held back like any byte. */
  private final class Pipe {
    private final Direction direction;
    private final Socket from;
    private final Socket to;
    private final StringBuilder pending = new StringBuilder();
    private final Semaphore mayTake = new Semaphore(0);
    private final Semaphore mayPut = new Semaphore(0);
    private boolean inputEnded;

    Pipe(Direction direction, Socket from, Socket to) {
      this.direction = direction;
      this.from = from;
      this.to = to;
    }

    void start() throws IOException {
      to.setTcpNoDelay(true);
      pipes.add(this);
      spawn(this::read);
      spawn(this::write);
    }

    void close() {
      synchronized (FaultProxy.this) {
        closeNow(from);
        closeNow(to);
        pipes.stream().filter(pipe -> pipe.from.isClosed()).forEach(Pipe::wake);
        pipes.removeIf(pipe -> pipe.from.isClosed());
      }
    }

    void wake() {
      mayTake.release();
      mayPut.release();
    }

    private void read() {
      byte[] chunk = new byte[64 * 1024];
      try {
        for (int length; (length = from.getInputStream().read(chunk)) >= 0; ) {
          LockSupport.parkNanos(delayNanos);
          put(new String(chunk, 0, length, ISO_8859_1));
        }
      } catch (IOException | InterruptedException reset) {
        // The other side learns of a reset as it does of an orderly end.
      }
      synchronized (FaultProxy.this) {
        inputEnded = true;
      }
      wake();
    }

    private void write() {
      try {
        for (String bytes = take(); !bytes.isEmpty(); bytes = take()) {
          to.getOutputStream().write(bytes.getBytes(ISO_8859_1));
        }
        if (direction == Direction.REQUESTS) {
          to.shutdownOutput(); // the server may still answer, and then hangs up itself
          return;
        }
      } catch (IOException | InterruptedException gone) {
        // Nobody is left to write to.
      }
      close();
    }

    private void put(String bytes) throws InterruptedException {
      synchronized (FaultProxy.this) {
        if (direction == Direction.REQUESTS && trigger != null && bytes.contains(trigger)) {
          holdReplies();
        }
        pending.append(bytes);
      }
      mayTake.release();
      while (isFull()) {
        mayPut.acquire();
      }
    }

    private boolean isFull() {
      synchronized (FaultProxy.this) {
        mayPut.drainPermits();
        return pending.length() >= PIPE_CAPACITY && !to.isClosed();
      }
    }

    /** Waits for bytes that may pass, and returns none once the connection is over. */
    private String take() throws InterruptedException {
      while (true) {
        synchronized (FaultProxy.this) {
          mayTake.drainPermits();
          if (to.isClosed() || (!held.contains(direction) && (!pending.isEmpty() || inputEnded))) {
            String bytes = pending.toString();
            pending.setLength(0);
            mayPut.release();
            return bytes;
          }
        }
        mayTake.acquire();
      }
    }
  }
}
