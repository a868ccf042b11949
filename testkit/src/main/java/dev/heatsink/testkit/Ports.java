package dev.heatsink.testkit;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Loopback ports for servers that cannot pick their own. They lie below those that the system hands
 * out, so no other socket is given one while its server is starting, or is down for a while.
 */
public final class Ports {
  private static final int FIRST = 17_000;
  private static final int COUNT = 9000;

  private static int last = ThreadLocalRandom.current().nextInt(COUNT);

  private Ports() {}

  /** Returns a port that was free a moment ago, and that it has not returned lately. */
  public static synchronized int free() {
    for (int tries = 1; ; tries++) {
      last = (last + 1) % COUNT;
      try (ServerSocket socket =
          new ServerSocket(FIRST + last, 1, InetAddress.getLoopbackAddress())) {
        return socket.getLocalPort();
      } catch (IOException e) {
        if (!(e instanceof BindException) || tries == COUNT) {
          throw new UncheckedIOException(e);
        }
      }
    }
  }
}
