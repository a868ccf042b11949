package dev.heatsink.node;

import static dev.heatsink.node.Wire.LINK_ERROR;
import static dev.heatsink.node.Wire.call;
import static dev.heatsink.node.Wire.integer;
import static dev.heatsink.node.Wire.run;
import static dev.heatsink.testkit.RawClient.bulk;
import static dev.heatsink.testkit.SelfSigned.ALIAS;
import static dev.heatsink.testkit.SelfSigned.PASSWORD;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heatsink.testkit.Ports;
import dev.heatsink.testkit.RawClient;
import dev.heatsink.testkit.RedisServer;
import dev.heatsink.testkit.SelfSigned;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.Base64;
import java.util.Properties;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A node reaches its origin over TLS, and only under the name in the origin's certificate. */
class TlsIntegrationTest {

  private static final Properties ORIGINAL = System.getProperties();

  @TempDir private static Path directory;
  @AutoClose private static RedisServer redis;
  private static int tlsPort;

  @BeforeAll
  static void startAnOriginThatTheJvmTrusts() throws Exception {
    Path store = directory.resolve("origin.p12");
    KeyStore keys = SelfSigned.create(store);

    tlsPort = Ports.free();
    redis =
        RedisServer.start(
            "--tls-port",
            "" + tlsPort,
            "--tls-auth-clients",
            "no",
            "--tls-cert-file",
            pem("CERTIFICATE", keys.getCertificate(ALIAS).getEncoded()),
            "--tls-key-file",
            pem("PRIVATE KEY", keys.getKey(ALIAS, PASSWORD.toCharArray()).getEncoded()));

    Properties trusting = (Properties) ORIGINAL.clone();
    trusting.setProperty("javax.net.ssl.trustStore", store.toString());
    trusting.setProperty("javax.net.ssl.trustStorePassword", PASSWORD);
    System.setProperties(trusting);
  }

  @AfterAll
  static void stopTrusting() {
    System.setProperties(ORIGINAL);
  }

  @Test
  void aTrustedOriginIsServedWithExactCopies() {
    try (Front front = new Front("rediss://localhost:" + tlsPort);
        RawClient direct = redis.connect()) {
      RawClient client = front.connect();
      String large = "x".repeat(100_000);
      run(client, "SET k old");
      assertThat(front.copy(client, "GET k")).isEqualTo(bulk("old"));

      run(direct, "SET k " + large);
      assertThat(call(client, "GET k")).isEqualTo(bulk(large));
    }
  }

  @Test
  void aNameThatIsNotInTheCertificateIsRefused() {
    try (Front front = new Front("rediss://127.0.0.1:" + tlsPort);
        RawClient direct = redis.connect()) {
      assertThat(call(front.connect(), "SET refused v"))
          .startsWith(LINK_ERROR)
          .contains("subject alternative names");
      assertThat(call(direct, "EXISTS refused")).isEqualTo(integer(0));
    }
  }

  private static String pem(String label, byte[] content) throws Exception {
    String text =
        "-----BEGIN %s-----%n%s%n-----END %1$s-----%n"
            .formatted(label, Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(content));
    return Files.writeString(directory.resolve(label.replace(' ', '-')), text).toString();
  }
}
