package dev.heatsink.cli;

import static dev.heatsink.testkit.Waits.eventually;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heatsink.testkit.Ports;
import dev.heatsink.testkit.RawClient;
import dev.heatsink.testkit.RedisServer;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Nodes as real processes, and the commands that an operator aims at them. */
class TierIntegrationTest {

  @AutoClose private final RedisServer redis = RedisServer.start();
  @AutoClose private final RawClient origin = redis.connect();
  @TempDir private Path directory;

  @Test
  void nodesLeaveByDeathByDrainAndBySignal() throws IOException, InterruptedException {
    try (NodeProcess leader = new NodeProcess(directory, redis.uri()).awaitListening();
        NodeProcess drained = new NodeProcess(directory, redis.uri(), "--zone", "west");
        NodeProcess last = new NodeProcess(directory, redis.uri(), "--weight", "2")) {
      drained.awaitListening();
      last.awaitListening();
      String status = "status --admin " + last.admin();
      eventually().until(() -> run(0, status).contains("3 nodes"));
      assertThat(run(0, status))
          .containsPattern(leader.address() + " .* leader")
          .containsPattern(drained.address() + " .* west ")
          .containsPattern(last.address() + " .* 2 .* self");

      leader.close();
      eventually().until(() -> run(0, status).contains("2 nodes"));
      assertThat(run(0, status)).contains("leader").doesNotContain(leader.address());

      assertThat(run(1, "drain nobody --admin " + last.admin())).contains("No node of this tier");
      assertThat(run(0, "drain " + drained.address() + " --admin " + last.admin()))
          .contains(drained.address() + " has left the tier");
      assertThat(drained.process.waitFor(30, SECONDS)).isTrue();
      assertThat(drained.process.exitValue()).isZero();
      assertThat(run(0, status)).contains("1 node", " 16384 ");

      finishesARequestAfterSigterm(last);
      assertThat(origin.call("DBSIZE")).isEqualTo(":0\r\n");
      assertThat(drained.log() + last.log()).doesNotContain("Serving without", "ERROR");
    }
  }

  private void finishesARequestAfterSigterm(NodeProcess node) throws InterruptedException {
    try (RawClient blocked = RawClient.connect(node.port);
        RawClient idle = RawClient.connect(node.port)) {
      blocked.send("BLPOP", "jobs", "0");
      eventually().until(() -> origin.call("INFO", "clients").contains("blocked_clients:1"));

      node.process.destroy();
      assertThat(idle.isClosedByServer()).isTrue();
      origin.call("RPUSH", "jobs", "a");

      assertThat(blocked.read()).endsWith(RawClient.bulk("a"));
      assertThat(node.process.waitFor(30, SECONDS)).isTrue();
    }
  }

  @Test
  void aDeniedDirectoryIsLoggedOnceAndTheNodeCanStillBeDrained() throws Exception {
    origin.call("ACL", "SETUSER", "node", "on", ">secret", "+ping", "+command");
    String uri = redis.uri().replace("//", "//node:secret@");
    try (NodeProcess node = new NodeProcess(directory, uri).awaitListening()) {
      assertThat(run(0, "status --admin " + node.admin())).contains("NOPERM", node.address());

      assertThat(run(0, "drain " + node.address() + " --admin " + node.admin())).contains("left");

      assertThat(node.process.waitFor(30, SECONDS)).isTrue();
      assertThat(node.log()).containsOnlyOnce("NOPERM").doesNotContain("secret");
    }
  }

  @Test
  void anAdminPortThatIsNoneIsNamed() {
    assertThat(run(1, "status --admin http://127.0.0.1:" + Ports.free())).contains("--admin");
    assertThat(run(1, "status --admin http://127.0.0.1:" + redis.port())).contains("--admin");
    assertThat(run(2, "status --admin localhost:8380")).contains("must be a URL");
  }

  private static String run(int expectedExit, String line) {
    return Invocation.of(line).expect(expectedExit);
  }
}
