package dev.heatsink.cli;

import static dev.heatsink.testkit.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heatsink.cli.Tenant.Writer;
import dev.heatsink.rules.RuleCopy;
import dev.heatsink.testkit.RedisCluster;
import dev.heatsink.testkit.RedisServer;
import dev.heatsink.testkit.Signals;
import dev.heatsink.testkit.Straggler;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * Moves a tenant under continuous writes through three processes, each with a heap of 128 MB.
 * {@code -Dmove.keys=1000000} gives the figures in the manual.
 */
@Timeout(value = 20, unit = TimeUnit.MINUTES)
class MoveIntegrationTest {
  private static final int KEYS = Integer.getInteger("move.keys", 5000);
  private static final String RULES = RuleCopy.ALL_KEYS.get(0);

  @TempDir Path directory;
  private final List<AutoCloseable> started = new ArrayList<>();
  private final List<NodeProcess> nodes = new ArrayList<>();
  private final List<Writer> writers = new ArrayList<>();
  private final Tenant tenant = new Tenant("giant:", KEYS);
  private final Tenant neighbour = new Tenant("small:", 100);
  private Writer neighbours;

  @AfterEach
  void stop() throws Exception {
    nodes.forEach(NodeProcess::close);
    for (AutoCloseable server : started) {
      server.close();
    }
    tenant.stop();
    neighbour.stop();
  }

  @Test
  void aTenantMovesToAClusterAndBackWithoutAFailedWrite() throws IOException {
    RedisServer home = keep(RedisServer.start());
    startNodes(home.uri(), keep(RedisCluster.start(3, 0)).uri());

    report("standalone to Cluster", () -> move(0, "--to", "big"));
    report("Cluster to standalone, back", () -> move(1, "--back"));

    checkBooks(home.port());
    assertThat(writers).allMatch(writer -> writer.failures.get() == 0);
    assertThat(neighbours.failures).hasValue(0);
  }

  @Test
  void aNodeThatIsPausedAcrossTheFlipAcknowledgesNothingAtTheOldOrigin() throws IOException {
    RedisServer big = keep(RedisServer.start());
    RedisServer home = keep(RedisServer.start());
    startNodes(home.uri(), big.uri());
    Straggler straggler = keep(new Straggler(home, RULES));

    Invocation moved =
        report(
            "standalone to standalone, node paused",
            () -> {
              CompletableFuture<Invocation> moving = inBackground(0, "--to", "big");
              awaitMover(() -> {
                straggler.enrol();
                return rulesMatch(1, "catching up:");
              });
              Signals.freeze(nodes.get(2).process);
              straggler.confirm();
              return moving.join();
            });
    Signals.thaw(nodes.get(2).process);

    assertThat(moved.text()).contains(nodes.get(2).address() + " did not confirm the fence");
    checkBooks(big.port());
  }

  @Test
  void anotherNodeResumesWhenTheMoverIsKilledBehindItsFence() throws IOException {
    RedisCluster home = keep(RedisCluster.start(3, 0));
    for (RedisServer primary : home.primaries()) {
      home.call(primary, "CONFIG", "SET", "cluster-replica-no-failover", "yes"); // one more flag
    }
    startNodes(home.uri(), keep(RedisCluster.start(3, 0)).uri());

    CompletableFuture<Invocation> moving = inBackground(0, "--to", "big");
    prolongFence(home);
    nodes.get(0).close();
    writers.remove(0);
    assertThat(moving.join().text()).contains("this command resumes it");
    awaitMover(() -> rulesMatch(1, "copying\\s.*Stopped: its mover has stopped"));
    awaitWrites(writers);

    report("Cluster to Cluster, after the mover was killed", () -> move(1, "--to", "big"));
    move(2, "--finish").expect(0);
    checkBooks(nodes.get(1).port);
  }

  /** Plays a node that is alive but never confirms, and returns once the fence is up. */
  private static void prolongFence(RedisCluster home) {
    RedisServer owner = home.owner(RULES);
    try (Straggler straggler = new Straggler(owner, RULES)) {
      awaitMover(() -> {
        straggler.beat();
        return home.call(owner, "HGET", RULES, "rules").contains("FENCED");
      });
    }
  }

  private void startNodes(String home, String big) throws IOException {
    for (int i = 0; i < 3; i++) {
      nodes.add(new NodeProcess(directory, home, "--origins", "big=" + big));
    }
    nodes.forEach(NodeProcess::awaitListening);
    tenant.fill(nodes.get(0).port);
    neighbour.fill(nodes.get(0).port);
    nodes.forEach(node -> writers.add(tenant.writeThrough(node.port)));
    neighbours = neighbour.writeThrough(nodes.get(1).port);
    awaitWrites(writers);
  }

  private void checkBooks(int port) {
    awaitWrites(writers);
    tenant.stop();
    neighbour.stop();
    tenant.check(port);
    neighbour.check(nodes.get(1).port);
  }

  private Invocation report(String name, Supplier<Invocation> move) {
    Stream.concat(writers.stream(), Stream.of(neighbours))
        .forEach(writer -> writer.longestWaitMillis.set(0));
    long writes = writers.stream().mapToLong(writer -> writer.writes.get()).sum();
    long began = System.nanoTime();
    Invocation result = move.get();
    result.expect(0);
    System.out.printf(
        "| %s | %,d keys | %.1f s | %,d writes | longest wait %,d ms | neighbour's %,d ms |%n",
        name,
        KEYS,
        (System.nanoTime() - began) / 1e9,
        writers.stream().mapToLong(writer -> writer.writes.get()).sum() - writes,
        writers.get(0).longestWaitMillis.get(),
        neighbours.longestWaitMillis.get());
    return result;
  }

  private static void awaitWrites(List<Writer> some) {
    for (Writer writer : some) {
      long before = writer.writes.get();
      eventually().until(() -> writer.writes.get() > before + 200);
    }
  }

  private static void awaitMover(Callable<Boolean> condition) {
    eventually().pollInterval(Duration.ofMillis(20)).atMost(Duration.ofMinutes(8)).until(condition);
  }

  private boolean rulesMatch(int node, String pattern) {
    return run(node, "rules").text().matches("(?s).*" + pattern + ".*");
  }

  private CompletableFuture<Invocation> inBackground(int node, String... options) {
    return CompletableFuture.supplyAsync(
        () -> move(node, options), task -> new Thread(task).start());
  }

  private Invocation move(int node, String... options) {
    return run(
        node,
        Stream.concat(Stream.of("move", tenant.prefix), Stream.of(options)).toArray(String[]::new));
  }

  private Invocation run(int node, String... arguments) {
    return Invocation.of(String.join(" ", arguments) + " --admin " + nodes.get(node).admin());
  }

  private <T extends AutoCloseable> T keep(T server) {
    started.add(server);
    return server;
  }
}
