package dev.heatsink.node;

import static dev.heatsink.core.link.Checks.require;

import dev.heatsink.admin.AdminAccess;
import dev.heatsink.core.link.Dialer;
import dev.heatsink.core.link.Loop;
import dev.heatsink.origin.OriginUri;
import io.lettuce.core.SslOptions;
import io.netty.handler.ssl.ClientAuth;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.vertx.core.Vertx;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/** A node's TLS, towards clients and origins, and who may use its admin port. It is thread-safe. */
public final class Security {
  private static final long REFRESH_MILLIS = 500;

  private final @Nullable Certificates<SslContext> forClients;
  private final @Nullable Certificates<SslOptions> forOrigins;
  private final AdminAccess admin;

  private Security(Builder builder) {
    PemFiles served = new PemFiles(builder.certificate, builder.key, builder.clientCa);
    PemFiles dialed = new PemFiles(builder.originCertificate, builder.originKey, builder.originCa);
    forClients = served.isEmpty() ? null : new Certificates<>("clients", served, Security::server);
    forOrigins = dialed.isEmpty() ? null : new Certificates<>("origins", dialed, Security::client);
    admin = new AdminAccess(builder.adminToken, builder.adminHosts);
  }

  /** Starts from plain TCP for clients, the JVM's trust store for origins, and no token. */
  public static Builder builder() {
    return new Builder();
  }

  /** Makes a dialer for an origin. Each link gets the certificates of the moment. */
  public Dialer dialer(Loop loop, OriginUri origin, Duration timeout) {
    return forOrigins == null
        ? new Dialer(loop, origin.tls(), timeout)
        : new Dialer(loop, origin.tls(), forOrigins, timeout);
  }

  /** Returns null if clients speak plain TCP. */
  @Nullable Supplier<SslContext> forClients() {
    return forClients;
  }

  AdminAccess admin() {
    return admin;
  }

  List<String> warnings(Instant now) {
    return Stream.of(forClients, forOrigins)
        .filter(Objects::nonNull)
        .flatMap(certificates -> certificates.warning(now).stream())
        .toList();
  }

  /** Refuses certificates that would go unused, and leave an operator believing in TLS. */
  void checkFits(@Nullable OriginUri origin, Collection<OriginUri> further) {
    require(
        forOrigins == null
            || Stream.concat(Stream.ofNullable(origin), further.stream())
                .anyMatch(uri -> uri.tls().isSsl()),
        "origin-ca and origin-cert need an origin that begins with rediss:// or"
            + " rediss-sentinel://");
  }

  /** Follows changes of the files, away from the event loops, until Vert.x is closed. */
  void watch(Vertx vertx) {
    Stream.of(forClients, forOrigins)
        .filter(Objects::nonNull)
        .forEach(certificates -> refreshSoon(vertx, certificates));
  }

  private static void refreshSoon(Vertx vertx, Certificates<?> certificates) {
    vertx.setTimer(
        REFRESH_MILLIS,
        _ ->
            vertx.executeBlocking(() -> {
              certificates.refresh();
              refreshSoon(vertx, certificates);
              return true;
            }));
  }

  private static SslContext server(PemFiles.Content pem) {
    TrustManagerFactory trust = pem.trust();
    try {
      return SslContextBuilder.forServer(Objects.requireNonNull(pem.identity()))
          .protocols("TLSv1.3", "TLSv1.2")
          .trustManager(trust)
          .clientAuth(trust == null ? ClientAuth.NONE : ClientAuth.REQUIRE)
          .build();
    } catch (SSLException unfit) {
      throw new IllegalArgumentException("cannot set up TLS: " + unfit.getMessage(), unfit);
    }
  }

  private static SslOptions client(PemFiles.Content pem) {
    SslOptions.Builder options = SslOptions.builder();
    Optional.ofNullable(pem.trust()).ifPresent(options::trustManager);
    Optional.ofNullable(pem.identity()).ifPresent(options::keyManager);
    return options.build();
  }

  /** All files are PEM, and null leaves a setting off. */
  public static final class Builder {
    private @Nullable Path certificate;
    private @Nullable Path key;
    private @Nullable Path clientCa;
    private @Nullable Path originCertificate;
    private @Nullable Path originKey;
    private @Nullable Path originCa;
    private @Nullable String adminToken;
    private final List<String> adminHosts = new ArrayList<>();

    private Builder() {}

    /** Has the ports for clients speak only TLS. */
    public Builder certificate(@Nullable Path certificate, @Nullable Path key) {
      require((certificate == null) == (key == null), "tls-cert and tls-key go together");
      this.certificate = certificate;
      this.key = key;
      return this;
    }

    /** Has clients show a certificate that one of these authorities has signed. */
    public Builder clientCa(@Nullable Path authorities) {
      clientCa = authorities;
      return this;
    }

    /** Sets what the node shows to an origin that asks for a certificate. */
    public Builder originCertificate(@Nullable Path certificate, @Nullable Path key) {
      require((certificate == null) == (key == null), "origin-cert and origin-key go together");
      originCertificate = certificate;
      originKey = key;
      return this;
    }

    /** Trusts these authorities for origins, in place of the JVM's. */
    public Builder originCa(@Nullable Path authorities) {
      originCa = authorities;
      return this;
    }

    /** Has every request that names keys or changes state carry this token, wherever it is from. */
    public Builder adminToken(@Nullable String token) {
      adminToken = token;
      return this;
    }

    /** Adds a name under which programs on the node's machine reach the admin port. */
    public Builder adminHost(String name) {
      adminHosts.add(name);
      return this;
    }

    /**
     * Reads the files.
     *
     * @throws IllegalArgumentException if a file or a setting cannot work
     */
    public Security build() {
      require(clientCa == null || certificate != null, "tls-client-ca needs tls-cert and tls-key");
      return new Security(this);
    }
  }
}
