package dev.heatsink.cli;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.heatsink.testkit.RawClient;
import dev.heatsink.testkit.RedisCluster;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Two services add through three nodes on a cluster, all in processes of their own, while keys
 * split and fold, nodes are killed, and a plain client reads, deletes, sets and expires the same
 * keys.
 */
class SaltingIntegrationTest {
  private static final List<String> KEYS = List.of("expired", "deleted", "set");

  @AutoClose private final RedisCluster cluster = RedisCluster.start(3, 0);
  private final List<NodeProcess> nodes = new ArrayList<>();
  private final List<Process> services = new ArrayList<>();

  /** For each key, the adds that the plain client has taken out of it. */
  private final long[] taken = new long[KEYS.size()];

  @TempDir Path directory;

  @AfterEach
  void endProcesses() {
    services.forEach(Process::destroyForcibly);
    nodes.forEach(NodeProcess::close);
  }

  @Test
  void eachTotalLiesBetweenTheAcknowledgedAddsAndThosePlusTheUnknown() throws IOException {
    for (int i = 0; i < 3; i++) {
      nodes.add(new NodeProcess(directory, cluster.uri()));
    }
    nodes.forEach(NodeProcess::awaitListening);
    startService();
    startService();

    try (RawClient plain = RawClient.connect(nodes.getFirst().port)) {
      for (int round = 2; round > 0; round--) {
        saltAll(plain);
        nodes.get(round).close();
        readAll(plain);
        assertThat(plain.call("EXPIRE", "expired", "1000")).isEqualTo(":1\r\n");
        taken[1] += number(plain.call("GETDEL", "deleted"));
        taken[2] += number(plain.call("SET", "set", "0", "GET"));
        readAll(plain);
      }
      saltAll(plain);
      assertThat(heatsink("fold set --admin " + nodes.getFirst().admin()))
          .contains("set is folded");
    }
    nodes.getFirst().close();
    for (Process service : services) {
      service.getOutputStream().close();
    }
    long[] tallies = tallies();

    assertThat(heatsink("fold --all --origin " + cluster.uri())).contains("Salted keys folded");

    for (int i = 0; i < KEYS.size(); i++) {
      String key = KEYS.get(i);
      assertThat(taken[i] + number(cluster.call(cluster.owner(key), "GET", key)))
          .as(key)
          .isBetween(tallies[2 * i], tallies[2 * i] + tallies[2 * i + 1]);
    }
    assertThat(number(cluster.call(cluster.owner("expired"), "TTL", "expired"))).isPositive();
    assertThat(cluster.primaries())
        .allSatisfy(primary ->
            assertThat(cluster.call(primary, "KEYS", "heatsink:{*")).isEqualTo("*0\r\n"));
  }

  private void startService() throws IOException {
    List<String> command = NodeProcess.java(AddingService.class);
    command.add("heatsink://" + nodes.getFirst().address());
    command.addAll(KEYS);
    services.add(
        new ProcessBuilder(command)
            .redirectError(directory.resolve("service" + services.size()).toFile())
            .start());
  }

  /** Waits until each key's sub-keys have taken adds, whether this or its heat has salted it. */
  private void saltAll(RawClient plain) {
    await()
        .atMost(Duration.ofSeconds(60))
        .pollInSameThread()
        .until(() -> {
          List<String> unsalted = KEYS.stream().filter(key -> !hasSaltedAdds(key)).toList();
          unsalted.stream()
              .map(key ->
                  CompletableFuture.runAsync(
                      () -> heatsink("salt " + key + " --admin " + nodes.getFirst().admin()),
                      task -> new Thread(task).start()))
              .toList()
              .forEach(CompletableFuture::join);
          return unsalted.isEmpty();
        });
    readAll(plain);
  }

  private boolean hasSaltedAdds(String key) {
    String records = cluster.call(cluster.owner(key), "KEYS", "heatsink:{*}:" + key + "#salt");
    return records
        .lines()
        .skip(2)
        .anyMatch(record -> cluster.call(cluster.owner(key), "HKEYS", record).contains("+"));
  }

  /** A read must see what the services had had acknowledged before it. */
  private void readAll(RawClient plain) {
    for (int read = 0; read < 20; read++) {
      long[] before = ask();
      for (int i = 0; i < KEYS.size(); i++) {
        assertThat(taken[i] + number(plain.call("GET", KEYS.get(i))))
            .as(KEYS.get(i))
            .isGreaterThanOrEqualTo(before[2 * i]);
      }
    }
  }

  private long[] ask() {
    try {
      for (Process service : services) {
        service.getOutputStream().write('?');
        service.getOutputStream().flush();
      }
      return tallies();
    } catch (IOException e) {
      throw new AssertionError("a service has ended", e);
    }
  }

  private long[] tallies() throws IOException {
    long[] sums = new long[2 * KEYS.size()];
    for (Process service : services) {
      long[] line =
          Stream.of(service.inputReader(US_ASCII).readLine().split(" "))
              .mapToLong(Long::parseLong)
              .toArray();
      for (int i = 0; i < sums.length; i++) {
        sums[i] += line[i];
      }
    }
    return sums;
  }

  private static long number(String reply) {
    return reply.equals("$-1\r\n")
        ? 0
        : Long.parseLong(reply.replaceFirst(":|\\$\\d+", "").strip());
  }

  private static String heatsink(String line) {
    return Invocation.of(line).text();
  }
}
