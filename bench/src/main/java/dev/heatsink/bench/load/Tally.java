package dev.heatsink.bench.load;

import java.util.HashMap;
import java.util.Map;

/** What has become of the requests of a {@link ClusterTraffic}. Any thread may use it. */
public final class Tally {
  private final Map<Integer, Long> answeredByPort = new HashMap<>();
  private long answered;
  private long failed;
  private long redirected;

  synchronized void answer(int port, long requests) {
    answeredByPort.merge(port, requests, Long::sum);
    answered += requests;
  }

  synchronized void fail(long requests, String reason) {
    if (failed == 0 && requests > 0) {
      System.err.println("The first failed request: " + reason);
    }
    failed += requests;
  }

  synchronized void redirect() {
    redirected++;
  }

  public synchronized long answered() {
    return answered;
  }

  public synchronized long answeredBy(int port) {
    return answeredByPort.getOrDefault(port, 0L);
  }

  /** Returns the requests that got an error other than MOVED, or lost their connection. */
  public synchronized long failed() {
    return failed;
  }

  /** Returns the number of MOVED replies. */
  public synchronized long redirected() {
    return redirected;
  }
}
