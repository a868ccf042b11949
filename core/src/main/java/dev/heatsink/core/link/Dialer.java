package dev.heatsink.core.link;

import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisChannelHandler;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.SocketOptions;
import io.lettuce.core.SslOptions;
import io.lettuce.core.TimeoutOptions;
import io.lettuce.core.api.StatefulConnection;
import io.lettuce.core.codec.ByteArrayCodec;
import io.lettuce.core.protocol.CommandHandler;
import io.lettuce.core.protocol.ProtocolVersion;
import io.lettuce.core.resource.ClientResources;
import io.lettuce.core.resource.Delay;
import io.lettuce.core.resource.EpollProvider;
import io.lettuce.core.resource.NettyCustomizer;
import io.netty.channel.Channel;
import java.time.Duration;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Makes links on one loop, which owns it. Lettuce resolves the address and sets up the socket and
 * TLS; then the link takes over the channel, and Lettuce sends nothing on it. After a failure,
 * calls for that address fail at once until a growing pause is over.
 */
@SuppressWarnings("FutureReturnValueIgnored") // nobody waits for a close
public final class Dialer implements AutoCloseable {
  /** For this long after a server is back, a call may still fail with its last outage. */
  public static final Duration LONGEST_PAUSE = Duration.ofSeconds(1);

  private static final Delay BACK_OFF =
      Delay.equalJitter(Duration.ofMillis(10), LONGEST_PAUSE, 10, TimeUnit.MILLISECONDS);

  /** Finds a dead origin behind a link that may rightly be silent, such as a subscriber's. */
  private static final SocketOptions.KeepAliveOptions KEEP_ALIVE =
      SocketOptions.KeepAliveOptions.builder()
          .enable()
          .idle(Duration.ofSeconds(10))
          .interval(Duration.ofSeconds(5))
          .count(3)
          .build();

  /** Does the same while sent bytes are unacknowledged, when keep-alive rests. It needs Linux. */
  private static final SocketOptions.TcpUserTimeoutOptions UNACKNOWLEDGED =
      SocketOptions.TcpUserTimeoutOptions.builder()
          .enable(EpollProvider.isAvailable())
          .tcpUserTimeout(Duration.ofSeconds(25))
          .build();

  private record Outage(int failures, long retryAt, String reason) {}

  private final Loop loop;
  private final RedisURI tls;
  private final Supplier<SslOptions> certificates;
  private final Duration timeout;
  private final RedisClient client;
  private final IdentityHashMap<Object, Channel> channelsByEndpoint = new IdentityHashMap<>();
  private final Map<Address, Outage> outages = new HashMap<>();

  /** Makes a dialer that takes only the TLS settings from {@code tls}. */
  public Dialer(Loop loop, RedisURI tls, Duration timeout) {
    this(loop, tls, SslOptions::create, timeout);
  }

  /** Makes a dialer with certificates other than the JVM's, which it asks for at each dial. */
  public Dialer(Loop loop, RedisURI tls, Supplier<SslOptions> certificates, Duration timeout) {
    this.certificates = certificates;
    this.loop = loop;
    this.timeout = timeout;
    this.tls = tls;
    client =
        new BareClient(
            ClientResources.builder()
                .eventLoopGroupProvider(new BorrowedLoop(loop.executor()))
                .eventExecutorGroup(loop.executor())
                .nettyCustomizer(new ChannelCatcher())
                .build());
    client.setOptions(
        ClientOptions.builder()
            .autoReconnect(false)
            .protocolVersion(ProtocolVersion.RESP2)
            .pingBeforeActivateConnection(false)
            .timeoutOptions(TimeoutOptions.create())
            .socketOptions(
                SocketOptions.builder()
                    .connectTimeout(timeout)
                    .keepAlive(KEEP_ALIVE)
                    .tcpUserTimeout(UNACKNOWLEDGED)
                    .build())
            .build());
  }

  /** Completes on the loop, or fails there with a {@link LinkException}. */
  public CompletableFuture<Handshake> dial(Address address, Identity identity) {
    long startedAt = loop.tick();
    Outage outage = outages.get(address);
    if (outage != null && startedAt < outage.retryAt) {
      return CompletableFuture.failedFuture(LinkException.unreachable(outage.reason));
    }
    if (tls.isSsl()) {
      client.setOptions(client.getOptions().mutate().sslOptions(certificates.get()).build());
    }
    RedisURI uri =
        RedisURI.Builder.redis(address.host(), address.port())
            .withSsl(tls)
            .withTimeout(timeout)
            .withLibraryName("")
            .withLibraryVersion("")
            .build();
    return client
        .connectAsync(ByteArrayCodec.INSTANCE, uri)
        .toCompletableFuture()
        .handleAsync(
            (connection, failure) -> takeOver(address, connection, failure, startedAt),
            loop.executor())
        .thenCompose(link -> Handshake.run(link, identity));
  }

  /** Closes every link that it made. */
  @Override
  public void close() {
    client.shutdownAsync();
    client.getResources().shutdown(0, 1, TimeUnit.SECONDS);
  }

  private Link takeOver(
      Address address,
      @Nullable StatefulConnection<?, ?> connection,
      @Nullable Throwable failure,
      long startedAt) {
    loop.tick();
    if (connection == null) {
      throw backOff(
          address, failure == null ? "no connection" : Failures.describe(failure), startedAt);
    }
    Channel channel =
        channelsByEndpoint.get(((RedisChannelHandler<?, ?>) connection).getChannelWriter());
    if (channel == null) {
      connection.closeAsync();
      throw backOff(address, "it closed the connection", startedAt);
    }
    outages.remove(address);
    Link link = new Link(loop, channel, timeout);
    link.countIn(loop.counters().server(address));
    link.onClose(() -> {
      if (!((RedisChannelHandler<?, ?>) connection).isClosed()) {
        connection.closeAsync();
      }
    });
    return link;
  }

  private LinkException backOff(Address address, String failure, long startedAt) {
    String reason = address + ": " + failure;
    Outage last = outages.getOrDefault(address, new Outage(0, 0, reason));
    if (startedAt >= last.retryAt) { // attempts that overlapped count as one
      long pause = BACK_OFF.createDelay(last.failures + 1L).toNanos();
      outages.put(address, new Outage(last.failures + 1, loop.now() + pause, reason));
    }
    return LinkException.unreachable(reason);
  }

  /** Lettuce shows a channel only here; its endpoint tells whose it is. */
  private final class ChannelCatcher implements NettyCustomizer {
    @Override
    public void afterChannelInitialized(Channel channel) {
      Object endpoint = channel.pipeline().get(CommandHandler.class).getEndpoint();
      channelsByEndpoint.put(endpoint, channel);
      channel.closeFuture().addListener(_ -> channelsByEndpoint.remove(endpoint));
    }
  }
}
