package dev.heatsink.bench.load;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/**
 * GETs, among which are these percentages of other commands. A SET writes the value that its key
 * already has, with the TTL if there is one. INCRs and DELs take keys of their own, as popular as
 * the others, and those of the DELs do not exist.
 */
public record Mix(Keys keys, Shape shape, int ttlSeconds, int sets, int increments, int deletes)
    implements Work {
  @Override
  public List<Exchange> fill() {
    List<Exchange> fill = new ArrayList<>(writes());
    counters().forEach(counter -> fill.add(Exchange.set(counter, "0")));
    return fill;
  }

  @Override
  public List<Exchange> script() {
    List<Exchange> reads = keys.gets();
    List<Exchange> writes = writes();
    SplittableRandom random = new SplittableRandom(2);
    List<Exchange> script = new ArrayList<>();
    for (int rank : keys.draws()) {
      int percentile = random.nextInt(100);
      if (percentile < sets) {
        script.add(writes.get(rank));
      } else if (percentile < sets + increments) {
        script.add(Exchange.increment(counter(keys.name(rank))));
      } else if (percentile < sets + increments + deletes) {
        script.add(Exchange.of(List.of("DEL", keys.name(rank) + "-"), ":0\r\n"));
      } else {
        script.add(reads.get(rank));
      }
    }
    return script;
  }

  @Override
  public List<String> counters() {
    return increments == 0 ? List.of() : keys.names().stream().map(Mix::counter).toList();
  }

  private List<Exchange> writes() {
    return ttlSeconds == 0 ? keys.sets() : keys.sets("EX", Integer.toString(ttlSeconds));
  }

  private static String counter(String key) {
    return key + "+";
  }
}
