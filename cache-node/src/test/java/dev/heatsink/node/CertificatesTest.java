package dev.heatsink.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heatsink.testkit.Authority;
import dev.heatsink.testkit.Authority.Pair;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** PEM files as people save them, and as they look while they are being replaced. */
class CertificatesTest {
  @TempDir private Path directory;
  private Authority authority;
  private Pair pair;

  @BeforeEach
  void issue() {
    authority = Authority.create(directory, "ca");
    pair = authority.issue("node", "DNS:localhost");
  }

  @Test
  void olderKeyFormatsWindowsFilesAndCombinedFilesAreRead() throws IOException {
    Pair rsa = authority.issue("rsa", "DNS:localhost", "rsa:2048");
    authority.openssl("pkey -traditional -in rsa.key -out pkcs1.key");
    authority.openssl("pkey -traditional -in node.key -out sec1.key");
    String all = text(pair.key()) + text(pair.certificate()) + text(authority.certificate());
    Path combined = write("all.pem", "\uFEFF" + all.replace("\n", "\r\n"));

    assertThat(
            List.of(
                rsa,
                new Pair(rsa.certificate(), directory.resolve("pkcs1.key")),
                new Pair(pair.certificate(), directory.resolve("sec1.key")),
                new Pair(combined, combined)))
        .allSatisfy(files -> assertThat(serve(files).forClients().get().isServer()).isTrue());
    Path ca = write("windows.crt", "\uFEFF" + text(authority.certificate()).replace("\n", "\r\n"));
    assertThat(new PemFiles(null, null, ca).read().trust()).isNotNull();
  }

  @Test
  void aCertificateIsWarnedOfBeforeItExpires() {
    Security security = serve(pair);
    Instant end =
        new PemFiles(pair.certificate(), pair.key(), null).read().shown().getNotAfter().toInstant();

    assertThat(security.warnings(Instant.now())).isEmpty();
    assertThat(security.warnings(end.minusSeconds(60)))
        .singleElement()
        .asString()
        .contains("for clients", "until " + end);
  }

  @Test
  void aWrongFileIsNamedWithTheCause() throws IOException {
    authority.openssl("pkey -in node.key -aes128 -passout pass:word -out locked.key");
    write("half.key", text(pair.key()).substring(0, 100));

    assertRefused("ca.key", "does not belong");
    assertRefused("locked.key", "passphrase");
    assertRefused("half.key", "END PRIVATE KEY");
    assertRefused("absent.key", "No such file");
    assertThatThrownBy(() -> Security.builder().originCa(pair.key()).build())
        .hasMessageContainingAll("node.key", "as certificates");
  }

  @Test
  void settingsThatWouldLeaveTlsOffAreRefused() {
    Path ca = authority.certificate();
    Security forOrigin = Security.builder().originCa(ca).build();

    assertThatThrownBy(() -> Security.builder().clientCa(ca).build())
        .hasMessageContaining("needs tls-cert");
    assertThatThrownBy(() -> Security.builder().certificate(null, pair.key()))
        .hasMessageContaining("go together");
    assertThatThrownBy(
            () -> NodeSettings.builder().origin("redis://127.0.0.1:1").security(forOrigin).build())
        .hasMessageContaining("rediss://");
  }

  @Test
  void onlyAWholePairThatHasStoppedChangingIsTakenIntoUse() throws IOException {
    Pair next = authority.issue("next", "DNS:localhost");
    PemFiles files = new PemFiles(pair.certificate(), pair.key(), null);
    Certificates<?> certificates = new Certificates<>("a test", files, PemFiles.Content::identity);
    Object first = certificates.get();

    for (String stage :
        List.of("", text(next.certificate()).substring(0, 200), text(next.certificate()))) {
      write("node.crt", stage);
      certificates.refresh();
      certificates.refresh();
      assertThat(certificates.get()).isSameAs(first);
    }
    Files.delete(pair.key());
    certificates.refresh();
    write("node.key", text(next.key()));
    certificates.refresh();
    assertThat(certificates.get()).isSameAs(first);

    certificates.refresh();
    assertThat(certificates.get()).isNotSameAs(first);
  }

  private void assertRefused(String key, String cause) {
    assertThatThrownBy(() -> serve(new Pair(pair.certificate(), directory.resolve(key))))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContainingAll(key, cause);
  }

  private static Security serve(Pair files) {
    return Security.builder().certificate(files.certificate(), files.key()).build();
  }

  private Path write(String name, String text) throws IOException {
    return Files.writeString(directory.resolve(name), text);
  }

  private static String text(Path file) throws IOException {
    return Files.readString(file);
  }
}
