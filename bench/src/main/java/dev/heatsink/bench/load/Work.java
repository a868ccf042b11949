package dev.heatsink.bench.load;

import java.util.List;

/** Requests whose replies are known beforehand, however the connections interleave. */
public interface Work {
  Shape shape();

  /** Returns the commands that give an origin the data this work expects. */
  List<Exchange> fill();

  /** Returns the requests to cycle through, the same ones on every call. */
  List<Exchange> script();

  /** Returns the keys whose sum must grow by one for each INCR that is acknowledged. */
  default List<String> counters() {
    return List.of();
  }

  /** Returns a generator that is ready to send this work's script. */
  default LoadGenerator connect(Endpoint server, List<Exchange> script) {
    return new LoadGenerator(server, shape(), script);
  }
}
