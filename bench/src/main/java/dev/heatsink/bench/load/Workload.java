package dev.heatsink.bench.load;

import dev.heatsink.testkit.RawClient;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One operation on each key drawn. A SET writes the value that its key already has. */
public record Workload(Operation operation, Keys keys, Shape shape) implements Work {
  /** What is done to each key drawn. */
  public enum Operation {
    GET,
    SET,
    HGETALL,
    /** The top 100 of a sorted set of 1,000, with their scores. */
    ZRANGE,
    INCR,
    /** A rate limiter's pair of commands. */
    INCR_EXPIRE
  }

  private static final int HASH_FIELDS = 100;
  private static final int MEMBERS = 1_000;
  private static final int TOP = 100;

  @Override
  public List<Exchange> fill() {
    return switch (operation) {
      case GET, SET -> keys.sets();
      case INCR, INCR_EXPIRE -> each(rank -> Exchange.set(keys.name(rank), "0"));
      case HGETALL -> each(rank -> Exchange.counting(command("HSET", rank, fields(rank))));
      case ZRANGE -> each(rank -> Exchange.counting(command("ZADD", rank, scoredMembers(rank))));
    };
  }

  @Override
  public List<Exchange> script() {
    List<Exchange> byRank =
        switch (operation) {
          case GET -> keys.gets();
          case SET -> keys.sets();
          case HGETALL -> each(this::hgetall);
          case ZRANGE -> each(this::zrange);
          case INCR, INCR_EXPIRE -> each(rank -> Exchange.racingIncrement(keys.name(rank)));
        };
    IntStream draws = Arrays.stream(keys.draws());
    return operation == Operation.INCR_EXPIRE
        ? draws.boxed().flatMap(rank -> Stream.of(byRank.get(rank), expire(rank))).toList()
        : draws.mapToObj(byRank::get).toList();
  }

  @Override
  public List<String> counters() {
    return switch (operation) {
      case INCR, INCR_EXPIRE -> keys.names();
      default -> List.of();
    };
  }

  private List<Exchange> each(IntFunction<Exchange> exchange) {
    return keys.ranks().mapToObj(exchange).toList();
  }

  private List<String> command(String name, int rank, List<String> arguments) {
    return Stream.concat(Stream.of(name, keys.name(rank)), arguments.stream()).toList();
  }

  private Exchange expire(int rank) {
    return Exchange.of(command("EXPIRE", rank, List.of("3600")), ":1\r\n");
  }

  /** Redis keeps a hash of up to 128 short fields in the order they were written. */
  private Exchange hgetall(int rank) {
    return Exchange.of(command("HGETALL", rank, List.of()), RawClient.encode(fields(rank)));
  }

  private Exchange zrange(int rank) {
    List<String> top = new ArrayList<>();
    for (int score = MEMBERS - 1; score >= MEMBERS - TOP; score--) {
      top.addAll(List.of(element(rank, score), Integer.toString(score)));
    }
    List<String> range = List.of("0", Integer.toString(TOP - 1), "REV", "WITHSCORES");
    return Exchange.of(command("ZRANGE", rank, range), RawClient.encode(top));
  }

  private List<String> fields(int rank) {
    return IntStream.range(0, HASH_FIELDS)
        .boxed()
        .flatMap(i -> Stream.of("field" + i, element(rank, i)))
        .toList();
  }

  private List<String> scoredMembers(int rank) {
    return IntStream.range(0, MEMBERS)
        .boxed()
        .flatMap(score -> Stream.of(score.toString(), element(rank, score)))
        .toList();
  }

  private String element(int rank, int index) {
    return Exchange.value(keys.name(rank), index, keys.valueBytes());
  }
}
