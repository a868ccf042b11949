package dev.heatsink.node;

import static dev.heatsink.node.CommandCatalog.COMMON_READS;
import static dev.heatsink.node.CommandCatalog.READS;
import static dev.heatsink.node.CommandCatalog.REFUSED;
import static dev.heatsink.node.CommandCatalog.SCRIPTS;
import static dev.heatsink.node.CommandCatalog.SEEDS;
import static dev.heatsink.node.CommandCatalog.WRITES;

import dev.heatsink.testkit.RawClient;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Draws requests from the {@link CommandCatalog}, as bytes. Each request has exactly one reply. */
final class Traffic {
  private static final List<String> TYPES =
      List.of("string", "counter", "hash", "list", "set", "zset", "stream", "geo", "hll");
  private static final List<String> TEXTS =
      List.of("", "a", "kettle", "settler", "12", "two words", "\r\n$-1\r\n", "\0\u00ff_");
  private static final List<String> FLOATS = List.of("0", "1", "-1.5", "0.1", "3e20", "inf", "x");
  private static final List<String> EXTREMES =
      List.of(
          "9223372036854775807",
          "9223372036854775800",
          "-9223372036854775808",
          "-9223372036854775801",
          "4611686018427387904",
          "9223372036854775808",
          "007",
          "text");
  private static final int COLD_KEYS = 30;
  private static final double HOT_SHARE = 0.7;

  private final Random random;
  private final int protocol;
  private int generation;
  private boolean watching;
  private int streamId = 2;

  Traffic(long seed, int protocol) {
    this.random = new Random(seed);
    this.protocol = protocol;
  }

  /** Moves on to keys that have no history, and returns the requests that fill some of them. */
  List<String> freshKeys() {
    return freshKeys(COLD_KEYS / 2);
  }

  List<String> freshKeys(int filledPerType) {
    generation++;
    return IntStream.range(0, filledPerType)
        .boxed()
        .flatMap(index -> SEEDS.stream().map(template -> onKey(template, index)))
        .toList();
  }

  /** Returns a request whose keys all have this index: 0 holds data, and -1 holds none. */
  String onKey(String template, int index) {
    return request(template.replace("@any", "@string").replaceAll("@(\\w+)", key("$1", index)));
  }

  String script(String command, String body) {
    List<String> words = new ArrayList<>(List.of(command, body));
    words.addAll(fill("4 @string @hash @zset @counter"));
    return RawClient.encode(words);
  }

  /** Returns a pipeline in which about this share of the steps write. */
  List<String> pipeline(double writeShare) {
    List<String> requests = new ArrayList<>(watching ? transaction() : List.of());
    // Unusual commands take a pipeline past the copies, so half of the pipelines have few of them.
    int commonPercent = random.nextBoolean() ? 98 : 30;
    for (int steps = 1 + random.nextInt(40); steps > 0; steps--) {
      requests.addAll(random.nextDouble() < writeShare ? writeStep() : readStep(commonPercent));
    }
    // A watch that lasts into the next pipeline can be broken by another client.
    watching = random.nextInt(8) == 0;
    return watching ? concat(requests, requests("WATCH @string @counter @hash @list")) : requests;
  }

  /** Returns a write that another client might make. */
  String write() {
    return request(pick(WRITES));
  }

  private List<String> readStep(int commonPercent) {
    if (random.nextInt(100) < commonPercent) {
      return requests(pick(COMMON_READS));
    }
    int choice = random.nextInt(100);
    if (choice < 70) {
      return requests(pick(READS));
    } else if (choice < 80) {
      return Collections.nCopies(2 + random.nextInt(12), request(pick(READS)));
    } else if (choice < 88) {
      return List.of(script(pick(List.of("EVAL", "EVAL_RO")), pick(SCRIPTS)));
    } else if (choice < 94) {
      return List.of(String.join(" ", fill(pick(COMMON_READS))) + pick(List.of("\r\n", "\n")));
    }
    return changeOfState();
  }

  private List<String> changeOfState() {
    String read = pick(COMMON_READS);
    String hello = "HELLO " + protocol;
    return switch (random.nextInt(6)) {
      case 0 -> requests(read, "SELECT 1", read, read, "SELECT 0", read);
      case 1 -> requests(read, "HELLO " + (5 - protocol), read, pick(READS), hello, read);
      case 2 -> requests("SELECT 1", "CLIENT SETNAME x", "RESET", read, "CLIENT GETNAME", hello);
      case 3 -> requests("MULTI", read, "RESET", "EXEC", hello);
      case 4 -> requests("WATCH @string @counter", read, "UNWATCH");
      default -> requests(pick(REFUSED), read);
    };
  }

  private List<String> writeStep() {
    String counter = fill(random.nextInt(10) == 0 ? "@string" : "@counter").getFirst();
    String field = String.join(" ", fill("@hash ?field"));
    String string = fill("@string").getFirst();
    return switch (random.nextInt(16)) {
      case 0 -> run("INCR " + counter);
      case 1 -> run("INCR " + counter, "INCRBY " + counter + " ?int", "DECR " + counter);
      case 2 -> run("DECR " + counter, "DECRBY " + counter + " ?count", "GET " + counter);
      case 3 ->
          concat(requests("SET " + counter + " ?extreme"), run("INCRBY " + counter + " ?int"));
      case 4 -> concat(requests("SET " + counter + " 9223372036854775803"), run("INCR " + counter));
      case 5 -> run("HINCRBY " + field + " ?int", "HINCRBY " + field + " 1", "HINCRBY @hash f0 1");
      case 6 -> concat(requests("HSET " + field + " ?extreme"), run("HINCRBY " + field + " ?int"));
      case 7 -> rateLimiter(fill("@counter").getFirst());
      case 8 ->
          run("SET " + string + " ?text", "SET " + string + " ?int", "APPEND " + string + " 1");
      case 9 -> run("SET " + counter + " ?int", "INCR " + counter, "DEL " + counter);
      case 10 -> transaction();
      case 11 -> List.of(script("EVAL", "return redis.call('append', KEYS[1], 'x')"));
      default -> List.of(write());
    };
  }

  private List<String> rateLimiter(String key) {
    List<String> pair =
        requests("INCR " + key, "EXPIRE " + key + " 100000" + pick(List.of("", " NX")));
    List<String> requests =
        new ArrayList<>(random.nextBoolean() ? requests("DEL " + key) : List.of());
    for (int pairs = 2 + random.nextInt(8); pairs > 0; pairs--) {
      requests.addAll(pair);
    }
    return requests;
  }

  private List<String> transaction() {
    List<String> requests = new ArrayList<>();
    if (random.nextBoolean()) {
      requests.addAll(requests("WATCH @string @counter", pick(WRITES)));
    }
    requests.add(request("MULTI"));
    for (int queued = random.nextInt(6); queued > 0; queued--) {
      requests.add(request(pick(pick(List.of(READS, COMMON_READS, WRITES)))));
    }
    if (random.nextInt(8) == 0) {
      requests.add(request(pick(List.of("MULTI", "WATCH @string", "UNWATCH"))));
    }
    return concat(requests, requests(random.nextInt(8) == 0 ? "DISCARD" : "EXEC"));
  }

  /** Returns several requests in a row, each from one of the templates. */
  private List<String> run(String... templates) {
    return Stream.generate(() -> request(pick(List.of(templates))))
        .limit(2 + random.nextInt(12))
        .toList();
  }

  private List<String> requests(String... templates) {
    return Stream.of(templates).map(this::request).toList();
  }

  private String request(String template) {
    return RawClient.encode(fill(template));
  }

  private List<String> fill(String template) {
    return Wire.words(template).stream().map(this::fillWord).toList();
  }

  private String fillWord(String word) {
    return switch (word) {
      case "?text" -> pick(TEXTS);
      case "?float" -> pick(FLOATS);
      case "?extreme" -> pick(EXTREMES);
      case "?int" -> random.nextInt(15) == 0 ? pick(EXTREMES) : "" + (random.nextInt(12) - 3);
      case "?count" -> "" + random.nextInt(5);
      case "?index" -> "" + (random.nextInt(6) - 3);
      case "?field" -> "f" + random.nextInt(4);
      case "?id" -> ++streamId + "-1";
      case "@none", "@dated" -> key(word.substring(1), 0);
      case "@any" -> randomKey(pick(TYPES));
      default -> word.startsWith("@") ? randomKey(word.substring(1)) : word;
    };
  }

  private String randomKey(String type) {
    // Now and then a key of the wrong type.
    if (random.nextInt(40) == 0) {
      return key(type.equals("hash") ? "zset" : "hash", 0);
    }
    boolean hot = random.nextDouble() < HOT_SHARE;
    return key(type, hot ? (random.nextInt(5) == 0 ? -1 : 0) : 1 + random.nextInt(COLD_KEYS));
  }

  private String key(String type, int index) {
    return type + ":" + generation + ":" + index;
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private static List<String> concat(List<String> first, List<String> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}
