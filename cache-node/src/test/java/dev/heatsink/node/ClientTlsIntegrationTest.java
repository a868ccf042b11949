package dev.heatsink.node;

import static dev.heatsink.node.Wire.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heatsink.testkit.Authority;
import dev.heatsink.testkit.Authority.Pair;
import dev.heatsink.testkit.RawClient;
import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.SslOptions;
import io.lettuce.core.api.sync.RedisCommands;
import io.lettuce.core.cluster.ClusterClientOptions;
import io.lettuce.core.cluster.RedisClusterClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real clients reach a node over TLS, and nobody reaches it otherwise. */
class ClientTlsIntegrationTest {
  @TempDir private Path directory;
  @AutoClose private Front front;
  @AutoClose private RedisClient lettuce;
  private Authority authority;
  private Pair served;

  @BeforeEach
  void issue() {
    authority = Authority.create(directory, "ca");
    served = authority.issue("node", "IP:127.0.0.1");
  }

  @Test
  void lettuceIsServedOnBothPorts() {
    start(null);
    String large = "x".repeat(3 << 20);
    RedisCommands<String, String> plain = connectLettuce();

    plain.mset(Map.of("k", "v", "large", large));
    front.copy(() -> assertThat(plain.get("k")).isEqualTo("v"));

    try (RedisClusterClient cluster = RedisClusterClient.create(uri(front.node.clusterPort()))) {
      cluster.setOptions(ClusterClientOptions.builder().sslOptions(trusting()).build());
      assertThat(cluster.connect().sync().get("large")).isEqualTo(large);
    }
  }

  @Test
  void plainTextIsServedOnNeitherPort() {
    start(null);

    for (int port : List.of(front.node.port(), front.node.clusterPort())) {
      RawClient client = front.closedWithNode(RawClient.connect(port));
      assertThatThrownBy(() -> client.call("SET", "k", "v"))
          .hasMessageMatching(".*(closed|reset).*");
    }
    assertThat(front.metric("heatsink_requests_total")).isZero();
  }

  @Test
  void withAClientCaOnlyItsCertificatesGetIn() throws IOException {
    Authority clients = Authority.create(directory, "clients");
    start(clients.certificate());

    assertThat(ping(authority, clients.issue("app", "DNS:app"))).isEqualTo("PONG");
    assertThat(ping(authority, authority.issue("stranger", "DNS:app"))).contains("Error");
    assertThat(ping(authority, null)).contains("Error");
  }

  @Test
  void newFilesServeNewClientsWhileOldOnesStay() throws IOException {
    start(null);
    RedisCommands<String, String> early = connectLettuce();
    Authority next = Authority.create(directory, "next");
    Pair renewed = next.issue("renewed", "IP:127.0.0.1");
    assertThat(ping(next, null)).contains("verify failed");

    Files.copy(renewed.certificate(), served.certificate(), REPLACE_EXISTING);
    Files.copy(renewed.key(), served.key(), REPLACE_EXISTING);

    eventually().until(() -> ping(next, null).equals("PONG"));
    assertThat(early.ping()).isEqualTo("PONG");
  }

  private void start(Path clientCa) {
    Security security =
        Security.builder()
            .certificate(served.certificate(), served.key())
            .clientCa(clientCa)
            .build();
    front = new Front("embedded", settings -> settings.clusterPort(0).security(security));
  }

  private RedisCommands<String, String> connectLettuce() {
    lettuce = RedisClient.create(uri(front.node.port()));
    lettuce.setOptions(ClientOptions.builder().autoReconnect(false).sslOptions(trusting()).build());
    return lettuce.connect().sync();
  }

  private SslOptions trusting() {
    return SslOptions.builder().trustManager(authority.certificate().toFile()).build();
  }

  private static RedisURI uri(int port) {
    return RedisURI.create("rediss://127.0.0.1:" + port);
  }

  /** Returns what redis-cli prints. */
  private String ping(Authority trusted, Pair own) throws IOException {
    List<String> command = new ArrayList<>(Wire.words("redis-cli --tls -p " + front.node.port()));
    command.addAll(List.of("--cacert", trusted.certificate().toString()));
    if (own != null) {
      command.addAll(List.of("--cert", "" + own.certificate(), "--key", "" + own.key()));
    }
    command.add("PING");
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    return new String(process.getInputStream().readAllBytes(), UTF_8).strip();
  }
}
