package dev.heatsink.server;

import com.sun.management.UnixOperatingSystemMXBean;
import dev.heatsink.core.resp.Resp;
import java.lang.management.ManagementFactory;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Bounds the clients that are connected at once. All loops and ports of a node share it. */
public final class Seats {
  /** As Redis's {@code maxclients}. */
  public static final int DEFAULT = 10_000;

  private static final Logger LOG = LoggerFactory.getLogger(Seats.class);
  private static final byte[] FULL = Resp.error("ERR max number of clients reached");
  private static final int LEAST_SPARE_FILES = 256;

  private final int count;
  private final Semaphore free;
  private final AtomicLong refused = new AtomicLong();

  /** Makes as many of the seats as the process's limit on open files allows. */
  public Seats(int wanted) {
    this(
        wanted,
        ManagementFactory.getOperatingSystemMXBean() instanceof UnixOperatingSystemMXBean unix
            ? unix.getMaxFileDescriptorCount()
            : -1);
  }

  /** A negative {@code mostFiles} means that there is no limit. */
  Seats(int wanted, long mostFiles) {
    // The spare files are for links to the origin, which clients need in order to be served.
    long fitting = Math.max(1, mostFiles - Math.max(LEAST_SPARE_FILES, mostFiles / 4));
    count = mostFiles < 0 ? wanted : (int) Math.min(wanted, fitting);
    free = new Semaphore(count);
    if (count < wanted) {
      LOG.warn(
          "Taking at most {} clients, not {}: the process may open only {} files (ulimit -n)",
          count,
          wanted,
          mostFiles);
    }
  }

  public boolean isFull() {
    return free.availablePermits() == 0;
  }

  int count() {
    return count;
  }

  /** Passes on the connections that find a seat, and turns the others away as Redis does. */
  public Function<Connection, ConnectionHandler> guard(
      Function<Connection, ConnectionHandler> handlers) {
    return connection -> {
      if (!free.tryAcquire()) {
        return refuse(connection);
      }
      connection.whenClosed(free::release);
      return handlers.apply(connection);
    };
  }

  private ConnectionHandler refuse(Connection connection) {
    long total = refused.incrementAndGet();
    if (Long.bitCount(total) == 1) { // ever more seldom, so that a storm cannot fill the log
      LOG.warn("Refusing clients beyond {} (--max-clients); {} so far", count, total);
    }
    connection.out().writeBytes(FULL);
    connection.close();
    return new Unserved();
  }
}
