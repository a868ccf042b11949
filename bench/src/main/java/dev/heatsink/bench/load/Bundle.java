package dev.heatsink.bench.load;

import dev.heatsink.testkit.RawClient;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Requests that each read {@code width} keys. A whole transaction counts as one request. */
public record Bundle(Kind kind, int width, Keys keys, Shape shape) implements Work {
  /** How the keys are read. */
  public enum Kind {
    MGET,
    SCRIPT,
    TRANSACTION
  }

  private static final String LUA = "return redis.call('MGET', unpack(KEYS))";
  private static final int MAX_REQUESTS = 1 << 16;

  @Override
  public List<Exchange> fill() {
    return keys.sets();
  }

  @Override
  public List<Exchange> script() {
    int[] draws = keys.draws();
    return IntStream.range(0, Math.min(MAX_REQUESTS, draws.length / width))
        .mapToObj(i -> read(Arrays.copyOfRange(draws, i * width, (i + 1) * width)))
        .toList();
  }

  private Exchange read(int[] ranks) {
    List<String> names = Arrays.stream(ranks).mapToObj(keys::name).toList();
    String values = RawClient.encode(Arrays.stream(ranks).mapToObj(keys::value).toList());
    return switch (kind) {
      case MGET -> Exchange.of(join(names, "MGET"), values);
      case SCRIPT -> Exchange.of(join(names, "EVAL", LUA, Integer.toString(width)), values);
      case TRANSACTION -> {
        List<List<String>> commands = new ArrayList<>(List.of(List.of("MULTI")));
        names.forEach(name -> commands.add(List.of("GET", name)));
        commands.add(List.of("EXEC"));
        yield Exchange.ofAll(commands, "+OK\r\n" + "+QUEUED\r\n".repeat(width) + values);
      }
    };
  }

  private static List<String> join(List<String> names, String... first) {
    return Stream.concat(Stream.of(first), names.stream()).toList();
  }
}
