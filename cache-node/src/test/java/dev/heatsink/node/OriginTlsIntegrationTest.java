package dev.heatsink.node;

import static dev.heatsink.node.Wire.LINK_ERROR;
import static dev.heatsink.node.Wire.OK;
import static dev.heatsink.node.Wire.call;
import static dev.heatsink.node.Wire.eventually;
import static dev.heatsink.node.Wire.run;
import static dev.heatsink.testkit.RawClient.bulk;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heatsink.testkit.Authority;
import dev.heatsink.testkit.Authority.Pair;
import dev.heatsink.testkit.Ports;
import dev.heatsink.testkit.RawClient;
import dev.heatsink.testkit.RedisServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Every kind of origin, with an authority of its own, and demanding a certificate of the node. */
class OriginTlsIntegrationTest {
  private static final String LOOPBACK = "IP:127.0.0.1";

  private record Server(RawClient plain, int tlsPort) {
    String address() {
      return "127.0.0.1:" + tlsPort;
    }
  }

  private final List<AutoCloseable> opened = new ArrayList<>();
  @TempDir private Path directory;
  @AutoClose private Front front;
  private Authority authority;
  private Pair own;

  @BeforeEach
  void issue() {
    authority = Authority.create(directory, "ca");
    own = authority.issue("node", "DNS:node");
  }

  @AfterEach
  void stopServers() throws Exception {
    for (AutoCloseable each : opened) {
      each.close();
    }
  }

  @Test
  void aCertificateThatTheOriginRefusesIsReplacedWithoutARestart() throws IOException {
    Pair accepted = own;
    own = Authority.create(directory, "other").issue("stranger", "DNS:node");
    String uri = "rediss://" + server(LOOPBACK, "").address();
    start(uri);
    assertThat(call(front.connect(), "SET k v")).startsWith(LINK_ERROR);

    Files.copy(accepted.certificate(), own.certificate(), REPLACE_EXISTING);
    Files.copy(accepted.key(), own.key(), REPLACE_EXISTING);

    RawClient client = front.connect();
    assertThat(Wire.callOnceLinked(client, "SET k v")).isEqualTo(OK);
    assertThat(front.copy(client, "GET k")).isEqualTo(bulk("v"));
    assertThat(Rollback.foldAll(uri, security())).isZero();
  }

  @Test
  void anOriginSignedByAnotherAuthorityIsRefused() {
    Server origin = server(LOOPBACK, "");
    authority = Authority.create(directory, "other");
    start("rediss://" + origin.address());

    assertThat(call(front.connect(), "SET k v")).startsWith(LINK_ERROR).contains("path");
  }

  @Test
  void thePrimaryThatASentinelNamesIsVerifiedToo() throws IOException {
    Server primary = server(LOOPBACK, "");
    Server misnamed = server("DNS:elsewhere", "");
    Path configuration =
        Files.writeString(
            directory.resolve("sentinel.conf"),
            "sentinel monitor shop 127.0.0.1 %d 1%nsentinel monitor other 127.0.0.1 %d 1%n"
                .formatted(primary.tlsPort, misnamed.tlsPort));
    int port = Ports.free();
    List<String> command =
        new ArrayList<>(
            List.of(
                System.getenv().getOrDefault("REDIS_SERVER", "redis-server"), "" + configuration));
    command.addAll(Wire.words("--sentinel --bind 127.0.0.1 --port 0 --tls-replication yes"));
    command.addAll(tlsOptions(port, LOOPBACK));
    Process sentinel =
        new ProcessBuilder(command).redirectOutput(ProcessBuilder.Redirect.DISCARD).start();
    opened.add(() -> sentinel.destroyForcibly().waitFor());

    start("rediss-sentinel://127.0.0.1:" + port + "#shop");
    eventually().until(() -> call(front.connect(), "SET k v").equals(OK));
    assertThat(call(primary.plain, "GET k")).isEqualTo(bulk("v"));

    front.close();
    start("rediss-sentinel://127.0.0.1:" + port + "#other");
    assertThat(call(front.connect(), "SET k v")).contains("subject alternative names");
  }

  @Test
  void eachMemberOfAClusterIsVerified() {
    int bus = Ports.free();
    String options = "--cluster-enabled yes --tls-cluster yes --hz 100 --cluster-port ";
    Server seed = server(LOOPBACK, options + Ports.free());
    Server misnamed = server("DNS:elsewhere", options + bus);
    run(misnamed.plain, "CLUSTER ADDSLOTSRANGE 8192 16383");
    run(seed.plain, "CLUSTER ADDSLOTSRANGE 0 8191");
    run(seed.plain, "CLUSTER MEET 127.0.0.1 " + misnamed.tlsPort + " " + bus);
    eventually().until(() -> call(seed.plain, "CLUSTER INFO").contains("cluster_state:ok"));
    start("rediss://" + seed.address());
    RawClient client = front.connect();

    assertThat(Wire.callOnceLinked(client, "SET b low-slot")).isEqualTo(OK);
    assertThat(call(client, "SET a high-slot")).contains("subject alternative names");

    Pair named = authority.issue("named", LOOPBACK);
    misnamed.plain.call(
        "CONFIG",
        "SET",
        "tls-cert-file",
        "" + named.certificate(),
        "tls-key-file",
        "" + named.key());
    eventually().until(() -> call(client, "SET a high-slot").equals(OK));
    assertThat(call(client, "MGET a b")).isEqualTo(Wire.bulks("high-slot", "low-slot"));
  }

  private void start(String origin) {
    front = new Front(origin, settings -> settings.security(security()));
  }

  private Security security() {
    return Security.builder()
        .originCa(authority.certificate())
        .originCertificate(own.certificate(), own.key())
        .build();
  }

  private Server server(String names, String options) {
    int port = Ports.free();
    List<String> all = new ArrayList<>(tlsOptions(port, names));
    all.addAll(options.isEmpty() ? List.of() : Wire.words(options));
    RedisServer redis = RedisServer.start(all.toArray(String[]::new));
    RawClient plain = redis.connect();
    opened.addAll(List.of(plain, redis));
    return new Server(plain, port);
  }

  private List<String> tlsOptions(int port, String names) {
    Pair pair = authority.issue("redis" + port, names);
    return List.of(
        "--tls-port",
        "" + port,
        "--tls-cert-file",
        "" + pair.certificate(),
        "--tls-key-file",
        "" + pair.key(),
        "--tls-ca-cert-file",
        "" + authority.certificate());
  }
}
