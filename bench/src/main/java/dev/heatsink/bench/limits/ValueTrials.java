package dev.heatsink.bench.limits;

import static dev.heatsink.bench.limits.Lab.OK;
import static dev.heatsink.bench.limits.Lab.frame;
import static dev.heatsink.bench.limits.Verdict.expect;
import static dev.heatsink.bench.limits.Verdict.expectStart;
import static dev.heatsink.bench.limits.Verdict.require;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.heatsink.testkit.RawClient;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.LongStream;

/** Trials of values that take a tenth of the heap, and of how long one client holds up others. */
final class ValueTrials {
  private static final int LARGE_BYTES = 100_000_000;
  private static final int ROUNDS = 5;

  /** A stall may be twice that on Redis, and this much more, before it counts as longer. */
  private static final int SLACK_MILLIS = 25;

  private ValueTrials() {}

  static String large(Lab lab) {
    int size = lab.scaled(LARGE_BYTES, LARGE_BYTES / 11);
    String value = Lab.value(size);
    RawClient client = lab.connect();
    expect(client.call("SET", "large", value), OK);
    for (int i = 0; i < lab.scaled(12, 2); i++) {
      expect(client.call("GET", "large"), RawClient.bulk(value));
    }
    expect(lab.onOrigin("SETRANGE", "larger", "" + 2 * size, "x"), ":" + (2 * size + 1) + "\r\n");
    expectStart(client.call("GET", "larger"), "-ERR Heatsink cannot hold");

    // In transactions, so that each reply arrives on a link of its own.
    int clients = 12;
    long before = lab.evictions();
    lab.gather(clients).offer(frame("MULTI") + frame("GET", "large") + frame("EXEC"));
    Lab.eventually("the origin to send the replies")
        .until(() ->
            lab.onOrigin("INFO", "commandstats").contains("cmdstat_exec:calls=" + clients)
                && lab.onOrigin("CLIENT", "LIST")
                    .lines()
                    .noneMatch(line -> line.matches(".* omem=[1-9].*")));
    return "wrote and read %d MB, refused twice that, and outlived %d readers at once (%d closed)"
        .formatted(size / 1_000_000, clients, lab.evictions() - before);
  }

  static String valueStalls(Lab lab) {
    String value = Lab.value(LARGE_BYTES);
    int replyBytes = RawClient.bulk(value).length();
    AtomicInteger names = new AtomicInteger();
    Supplier<String> readUnderNewName =
        () -> {
          expect(lab.onOrigin("RENAME", "new:" + names, "new:" + names.incrementAndGet()), OK);
          return frame("GET", "new:" + names);
        };
    expect(lab.onOrigin("SET", "new:0", value), OK);
    return compare(
        lab,
        new Nuisance("a 100 MB SET", () -> frame("SET", "large", value), OK.length()),
        new Nuisance("a 100 MB GET", () -> frame("GET", "large"), replyBytes),
        new Nuisance("that of a key not seen before", readUnderNewName, replyBytes));
  }

  static String commandStalls(Lab lab) {
    return compare(
        lab,
        new Nuisance("a 200 ms command", () -> frame("DEBUG", "SLEEP", "0.2"), OK.length()),
        new Nuisance("a blocked client", () -> frame("BLPOP", "none", "0.2"), "*-1\r\n".length()));
  }

  private static String compare(Lab lab, Nuisance... nuisances) {
    List<String> findings = new ArrayList<>();
    boolean noWorse = true;
    for (Nuisance nuisance : nuisances) {
      long direct = nuisance.medianStallMillis(lab.redis.port());
      long through = nuisance.medianStallMillis(lab.node.port());
      noWorse &= through <= 2 * direct + SLACK_MILLIS;
      findings.add("%s %d ms (Redis %d)".formatted(nuisance.name, through, direct));
    }
    String finding = "others waited: " + String.join(", ", findings);
    require(noWorse, finding);
    return finding;
  }

  private record Nuisance(String name, Supplier<String> request, int replyBytes) {
    long medianStallMillis(int port) {
      return LongStream.generate(() -> stallMillis(port, request.get().getBytes(ISO_8859_1)))
          .limit(ROUNDS)
          .sorted()
          .toArray()[ROUNDS / 2];
    }

    // Nothing large is allocated meanwhile: a collection here would look like a stall there.
    private long stallMillis(int port, byte[] bytes) {
      List<Bystander> oneOnEachLoop = List.of(new Bystander(port), new Bystander(port));
      try (RawClient client = RawClient.connect(port)) {
        client.socket().getOutputStream().write(bytes);
        InputStream reply = client.socket().getInputStream();
        require(reply.read() != '-', name + " got an error");
        reply.skipNBytes(replyBytes - 1);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      return oneOnEachLoop.stream()
          .mapToLong(bystander -> bystander.dismiss().toMillis())
          .max()
          .orElseThrow();
    }
  }
}
