package dev.heatsink.cli;

import dev.heatsink.node.Security;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** A node's options for TLS and for its admin port. */
final class SecurityOptions {
  @Option(
      names = "--tls-cert",
      paramLabel = "FILE",
      description = "PEM certificate and chain. With it, clients must speak TLS (none).")
  @Nullable Path certificate;

  @Option(names = "--tls-key", paramLabel = "FILE", description = "PEM key of --tls-cert.")
  @Nullable Path key;

  @Option(
      names = "--tls-client-ca",
      paramLabel = "FILE",
      description = "PEM authorities. With them, clients must show a certificate (none).")
  @Nullable Path clientCa;

  @Mixin OriginTlsOptions origin = new OriginTlsOptions();

  @Option(
      names = "--admin-token",
      paramLabel = "TOKEN",
      description = "Needed to see keys or give orders on the admin port (none: loopback only).")
  @Nullable String adminToken;

  @Option(
      names = "--admin-host",
      paramLabel = "NAME",
      description = "A name under which this machine, or a proxy on it, asks the admin port.")
  List<String> adminHosts = new ArrayList<>();

  /** Throws {@link IllegalArgumentException} if a file or an option cannot work. */
  Security security() {
    Security.Builder builder =
        origin.security().certificate(certificate, key).clientCa(clientCa).adminToken(adminToken);
    adminHosts.forEach(builder::adminHost);
    return builder.build();
  }
}
