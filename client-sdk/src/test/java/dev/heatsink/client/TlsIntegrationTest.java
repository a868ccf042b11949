package dev.heatsink.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heatsink.node.Node;
import dev.heatsink.node.Security;
import dev.heatsink.testkit.Authority;
import dev.heatsink.testkit.RedisServer;
import dev.heatsink.testkit.SelfSigned;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.security.KeyStore;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLServerSocket;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TlsIntegrationTest {

  private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

  @AutoClose private final Rig rig = new Rig();

  @Test
  void aTerminatorIsUsedOnlyIfTrustedAndRightlyNamed(@TempDir Path directory) throws Exception {
    KeyStore store = SelfSigned.create(directory.resolve("node.p12"));
    KeyManagerFactory identity = KeyManagerFactory.getInstance("PKIX");
    identity.init(store, SelfSigned.PASSWORD.toCharArray());
    TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(store);
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(identity.getKeyManagers(), trust.getTrustManagers(), null);
    SSLServerSocket listener =
        (SSLServerSocket) context.getServerSocketFactory().createServerSocket(0, 50, LOOPBACK);
    listener.setNeedClientAuth(true);
    terminate(rig.own(listener), rig.node("embedded").port());
    String named = "heatsinks://localhost:" + listener.getLocalPort();

    Heatsink client =
        rig.own(Heatsink.builder(named).tls(trust, identity).timeout(Rig.MINUTE).connect());
    Cache<String> cache = client.cache("c:", Codec.string()).build();
    String large = "x".repeat(100_000);
    cache.put("k", large);
    assertThat(cache.get("k")).isEqualTo(large);
    client.counter("n").add(1);
    assertThat(client.health()).returns(1, Health::nodes).returns(true, Health::isUp);

    assertThatThrownBy(() -> Heatsink.connect(named)).hasMessageContaining("certification path");
    String misnamed = named.replace("localhost", "127.0.0.1");
    assertThatThrownBy(() -> Heatsink.builder(misnamed).tls(trust, identity).connect())
        .hasMessageContaining("subject alternative names");
  }

  @Test
  void theRingIsFollowedOverTlsWithPemFiles(@TempDir Path directory) {
    Authority authority = Authority.create(directory, "ca");
    Authority.Pair own = authority.issue("client", "DNS:client");
    Authority.Pair served = authority.issue("node", "IP:127.0.0.1");
    Security security =
        Security.builder()
            .certificate(served.certificate(), served.key())
            .clientCa(authority.certificate())
            .build();
    String origin = rig.own(RedisServer.start()).uri();
    Node seed = rig.own(Rig.startNode(origin, settings -> settings.security(security)));
    rig.own(Rig.startNode(origin, settings -> settings.security(security)));
    String uri = "heatsinks://127.0.0.1:" + seed.port();

    Heatsink client =
        rig.own(
            Heatsink.builder(uri)
                .tls(authority.certificate(), own.certificate(), own.key())
                .followRing(true)
                .timeout(Rig.MINUTE)
                .connect());

    Rig.until(() -> client.health().connectedNodes() == 2);
    for (int i = 0; i < 20; i++) {
      assertThat(client.counter("n" + i).addAndGet(i)).isEqualTo(i);
    }
    assertThatThrownBy(() -> Heatsink.builder(uri).tls(authority.certificate()).connect())
        .isInstanceOf(HeatsinkException.class);
  }

  private static void terminate(ServerSocket listener, int nodePort) {
    ScriptedNode.daemon(() -> {
      while (true) {
        Socket client = listener.accept();
        Socket node = new Socket(LOOPBACK, nodePort);
        ScriptedNode.daemon(() -> copy(client, node));
        ScriptedNode.daemon(() -> copy(node, client));
      }
    });
  }

  private static void copy(Socket from, Socket to) throws IOException {
    try (from;
        to) {
      from.getInputStream().transferTo(to.getOutputStream());
    }
  }
}
