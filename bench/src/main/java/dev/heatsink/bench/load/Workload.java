package dev.heatsink.bench.load;

import dev.heatsink.testkit.RawClient;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * What to send, for which keys, and how. A SET writes the value that its key already has, so every
 * reply is known beforehand however the connections interleave.
 */
public record Workload(Operation operation, Keys keys, Shape shape) {
  /** What is done to each key drawn. */
  public enum Operation {
    GET,
    SET,
    /** 95% GET and 5% SET. */
    MIX,
    HGETALL,
    INCR,
    /** A rate limiter's pair of commands. */
    INCR_EXPIRE
  }

  private static final double MIX_WRITE_SHARE = 0.05;
  private static final int HASH_FIELDS = 100;
  private static final int DRAWS_PER_KEY = 4;
  private static final int MIN_DRAWS = 1 << 16;
  private static final long SEED = 1;

  /** Returns the commands that give an origin the data this workload expects. */
  public List<Exchange> fill() {
    return IntStream.range(0, keys.count()).mapToObj(this::fill).toList();
  }

  private Exchange fill(int rank) {
    return switch (operation) {
      case GET, SET, MIX -> Exchange.set(keys.name(rank), keys.value(rank));
      case INCR, INCR_EXPIRE -> Exchange.set(keys.name(rank), "0");
      case HGETALL -> {
        List<String> command = new ArrayList<>(List.of("HMSET", keys.name(rank)));
        command.addAll(fields(rank));
        yield Exchange.of(command, "+OK\r\n");
      }
    };
  }

  /** Returns the requests to cycle through, the same ones on every call. */
  public List<Exchange> script() {
    List<List<Exchange>> byRank = IntStream.range(0, keys.count()).mapToObj(this::choices).toList();
    Zipf popularity = new Zipf(keys.count(), keys.skew());
    SplittableRandom random = new SplittableRandom(SEED);
    List<Exchange> script = new ArrayList<>();
    for (int i = Math.max(MIN_DRAWS, DRAWS_PER_KEY * keys.count()); i > 0; i--) {
      List<Exchange> choices = byRank.get(popularity.next(random));
      if (operation == Operation.MIX) {
        script.add(choices.get(random.nextDouble() < MIX_WRITE_SHARE ? 1 : 0));
      } else {
        script.addAll(choices);
      }
    }
    return script;
  }

  private List<Exchange> choices(int rank) {
    String key = keys.name(rank);
    return switch (operation) {
      case GET -> List.of(Exchange.get(key, keys.value(rank)));
      case SET -> List.of(fill(rank));
      case MIX -> List.of(Exchange.get(key, keys.value(rank)), fill(rank));
      // Redis keeps a hash of up to 128 short fields in the order they were written.
      case HGETALL -> List.of(Exchange.of(List.of("HGETALL", key), RawClient.encode(fields(rank))));
      case INCR -> List.of(Exchange.racingIncrement(key));
      case INCR_EXPIRE ->
          List.of(
              Exchange.racingIncrement(key), Exchange.of(List.of("EXPIRE", key, "3600"), ":1\r\n"));
    };
  }

  private List<String> fields(int rank) {
    List<String> fields = new ArrayList<>();
    for (int i = 0; i < HASH_FIELDS; i++) {
      fields.add("field" + i);
      fields.add(Exchange.value(keys.name(rank), i, keys.valueBytes()));
    }
    return fields;
  }
}
