package dev.heatsink.client;

import static dev.heatsink.core.link.Checks.require;

import io.lettuce.core.SslOptions;
import io.micrometer.core.instrument.MeterRegistry;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/**
 * A client of one tier. Make one for the application and share it: it and all that it hands out are
 * thread-safe. Counters, leaderboards and limiters are only names, and cost nothing to make.
 *
 * <pre>{@code
 * try (Heatsink heatsink = Heatsink.connect("heatsink://127.0.0.1:6380")) {
 *   Cache<Product> products = heatsink.cache("product:", Codec.json(Product.class))
 *       .ttl(Duration.ofMinutes(10))
 *       .maxStaleness(Duration.ofMillis(500))
 *       .build();
 *   Product product = products.get("42", database::load);
 *   heatsink.counter("views:42").add(1);
 * }
 * }</pre>
 *
 * <p>Calls fail with a {@link HeatsinkException}, or with an {@link UnknownOutcomeException} if a
 * write may have run. A blocking call ends in bounded time, and leaves an interrupt for its caller
 * to find. Futures complete on the client's callback threads, never on its event loop; cancelling
 * one does not recall its request. Calls that overlap may take effect in any order.
 */
public interface Heatsink extends AutoCloseable {
  /** Connects with the default options. See {@link #builder}. */
  static Heatsink connect(String uri) {
    return builder(uri).connect();
  }

  /**
   * Starts to configure a client.
   *
   * @param uri {@code heatsink://[[user]:password@]host[:port][,host[:port]...][/database]}, or
   *     {@code heatsinks://} for TLS. The hosts are seeds, of which one must answer. The port
   *     defaults to 6380
   * @throws IllegalArgumentException if the URI is malformed
   */
  static Builder builder(String uri) {
    return new Builder(Seeds.parse(uri));
  }

  /**
   * Starts to configure a cache. An entry is the Redis string at {@code prefix + key} in UTF-8, and
   * holds exactly the codec's bytes.
   */
  <V> Cache.Builder<V> cache(String prefix, Codec<V> codec);

  /** Returns the counter in the Redis string at {@code key}. */
  Counter counter(String key);

  /** Returns a counter that disappears {@code ttl} after the add that created it. */
  Counter counter(String key, Duration ttl);

  /** Returns the counters in the Redis hash at {@code key}. */
  Counters counters(String key);

  /** Returns the leaderboard in the Redis sorted set at {@code key}. */
  Leaderboard leaderboard(String key);

  /** Returns a limiter that counts at {@code key}. All its users should give the same figures. */
  RateLimiter rateLimiter(String key, long limit, Duration window);

  /** Sends a {@code PING} through a node to the origin. It blocks, and never throws. */
  Health health();

  /** Refuses new calls, gives those under way one timeout to finish, and frees all resources. */
  @Override
  void close();

  /** The options of a client. Not thread-safe. */
  final class Builder {
    final Seeds seeds;
    List<String> credentials;
    Duration timeout = Duration.ofSeconds(3);
    int maxPending = 65_536;
    long nearCacheBytes = 32 << 20;
    boolean followRing;
    boolean waitForNode = true;
    SslOptions certificates = SslOptions.create();
    @Nullable MeterRegistry registry;

    private Builder(Seeds seeds) {
      this.seeds = seeds;
      credentials = seeds.credentials();
      followRing = !seeds.tls();
    }

    /**
     * Logs in as a user of the origin, in place of the URI's. An empty name is the default user.
     */
    public Builder credentials(String user, String password) {
      credentials = Seeds.credentials(user, password);
      return this;
    }

    /** Replaces the password, and keeps the user that the URI or {@link #credentials} has named. */
    public Builder password(String password) {
      String wire = Wire.of(password);
      credentials = credentials.size() == 2 ? List.of(credentials.getFirst(), wire) : List.of(wire);
      return this;
    }

    /**
     * Sets how long a node may take to connect or to answer; 3 s by default. After that its
     * connection is closed: reads go to another node, and writes in flight have an unknown outcome.
     * With its retries, a request takes at most four times as long. An increment may first wait for
     * the one ahead of it, which makes eight, and one that creates a counter with a TTL, twelve.
     */
    public Builder timeout(Duration timeout) {
      this.timeout = Duration.ofMillis(Arguments.millis(timeout, "timeout"));
      return this;
    }

    /**
     * Sets how many calls may be under way; 65,536 by default. Further ones fail at once. A call
     * counts once more for each 4 kB that it sends, which bounds their memory.
     */
    public Builder maxPending(int calls) {
      require(calls > 0, "maxPending must be positive");
      maxPending = calls;
      return this;
    }

    /**
     * Bounds the encoded size of what all caches with a {@linkplain Cache.Builder#maxStaleness
     * staleness} keep in this process; 32 MB by default. Decoded immutable values come on top.
     */
    public Builder nearCacheBytes(long bytes) {
      require(bytes >= 0, "nearCacheBytes must not be negative");
      nearCacheBytes = bytes;
      return this;
    }

    /**
     * Sets whether to connect to every node, at the address that it advertises, and send each key
     * to its owner. Otherwise keys are divided among the seeds, which suits a load balancer or a
     * TLS terminator. The default is true, but false with TLS: turn it on if the nodes themselves
     * speak TLS, with certificates for the hosts that they advertise.
     */
    public Builder followRing(boolean follow) {
      followRing = follow;
      return this;
    }

    /**
     * Sets whether {@link #connect} waits for a node and throws if none answers, as it does by
     * default. Otherwise it returns at once, and calls fail while no node answers.
     */
    public Builder waitForNode(boolean wait) {
      waitForNode = wait;
      return this;
    }

    /**
     * Sets whom {@code heatsinks://} trusts, and the certificate to show, if any. By default it
     * trusts the JVM's store. Host names are always verified.
     */
    public Builder tls(TrustManagerFactory trust, @Nullable KeyManagerFactory identity) {
      SslOptions.Builder options = SslOptions.builder().trustManager(trust);
      return tls(identity == null ? options : options.keyManager(identity));
    }

    /** Trusts the authorities in a PEM file, which is read again for each new connection. */
    public Builder tls(Path authorities) {
      return tls(SslOptions.builder().trustManager(authorities.toFile()));
    }

    /** As {@link #tls(Path)}, and shows a certificate. Its key is PKCS #8 without a passphrase. */
    public Builder tls(Path authorities, Path certificate, Path key) {
      return tls(
          SslOptions.builder()
              .trustManager(authorities.toFile())
              .keyManager(certificate.toFile(), key.toFile(), null));
    }

    private Builder tls(SslOptions.Builder options) {
      require(seeds.tls(), "TLS needs a URI that begins with heatsinks://");
      certificates = options.build();
      return this;
    }

    /**
     * Publishes the {@code heatsink.client.*} meters; none by default. Counting near-cache hits
     * adds a few nanoseconds to each.
     */
    public Builder meterRegistry(MeterRegistry registry) {
      this.registry = registry;
      return this;
    }

    /**
     * Makes the client.
     *
     * @throws HeatsinkException if no seed is a Heatsink node that admits this user
     */
    public Heatsink connect() {
      return TierClient.connect(this);
    }
  }
}
