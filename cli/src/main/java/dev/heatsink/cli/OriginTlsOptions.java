package dev.heatsink.cli;

import dev.heatsink.node.Security;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The certificates of any command that connects to an origin. */
final class OriginTlsOptions {
  @Option(
      names = "--origin-ca",
      paramLabel = "FILE",
      description = "PEM authorities to trust for a rediss:// origin (the JVM's).")
  @Nullable Path authorities;

  @Option(
      names = "--origin-cert",
      paramLabel = "FILE",
      description = "PEM certificate to show to the origin (none).")
  @Nullable Path certificate;

  @Option(names = "--origin-key", paramLabel = "FILE", description = "PEM key of --origin-cert.")
  @Nullable Path key;

  Security.Builder security() {
    return Security.builder().originCa(authorities).originCertificate(certificate, key);
  }
}
