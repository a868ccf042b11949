package dev.heatsink.core.link;

import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisChannelHandler;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.SocketOptions;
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
import java.util.IdentityHashMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Makes links to one origin on one loop, which owns it. Lettuce resolves the address and sets up
 * the socket and TLS; then the link takes over the channel, and Lettuce sends nothing on it. After
 * a failure, calls fail at once until a growing pause is over.
 */
@SuppressWarnings("FutureReturnValueIgnored") // nobody waits for a close
public final class Dialer implements AutoCloseable {
  private static final Delay BACK_OFF =
      Delay.equalJitter(Duration.ofMillis(10), Duration.ofSeconds(1), 10, TimeUnit.MILLISECONDS);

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

  private final Loop loop;
  private final RedisURI address;
  private final Duration timeout;
  private final RedisClient client;
  private final IdentityHashMap<Object, Channel> channelsByEndpoint = new IdentityHashMap<>();
  private int failures;
  private long retryAt;
  private String lastFailure = "";

  /** Makes a dialer for the host, port and TLS settings of {@code uri}, without its credentials. */
  public Dialer(Loop loop, RedisURI uri, Duration timeout) {
    this.loop = loop;
    this.timeout = timeout;
    address =
        RedisURI.Builder.redis(uri.getHost(), uri.getPort())
            .withSsl(uri)
            .withTimeout(timeout)
            .withLibraryName("")
            .withLibraryVersion("")
            .build();
    client =
        RedisClient.create(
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
  public CompletableFuture<Handshake> dial(Identity identity) {
    if (loop.tick() < retryAt) {
      return CompletableFuture.failedFuture(LinkException.unreachable(lastFailure));
    }
    long startedAt = loop.now();
    return client
        .connectAsync(ByteArrayCodec.INSTANCE, address)
        .toCompletableFuture()
        .handleAsync(
            (connection, failure) -> takeOver(connection, failure, startedAt), loop.executor())
        .thenCompose(link -> Handshake.run(link, identity));
  }

  /** Closes every link that it made. */
  @Override
  public void close() {
    client.shutdownAsync();
    client.getResources().shutdown(0, 1, TimeUnit.SECONDS);
  }

  private Link takeOver(
      @Nullable StatefulConnection<?, ?> connection, @Nullable Throwable failure, long startedAt) {
    loop.tick();
    if (connection == null) {
      throw backOff(failure == null ? "no connection" : Failures.describe(failure), startedAt);
    }
    Channel channel =
        channelsByEndpoint.get(((RedisChannelHandler<?, ?>) connection).getChannelWriter());
    if (channel == null) {
      connection.closeAsync();
      throw backOff("it closed the connection", startedAt);
    }
    failures = 0;
    Link link = new Link(loop, channel, timeout);
    link.onClose(
        () -> {
          if (!((RedisChannelHandler<?, ?>) connection).isClosed()) {
            connection.closeAsync();
          }
        });
    return link;
  }

  private LinkException backOff(String reason, long startedAt) {
    lastFailure = reason;
    if (startedAt >= retryAt) { // attempts that overlapped count as one
      retryAt = loop.now() + BACK_OFF.createDelay(++failures).toNanos();
    }
    return LinkException.unreachable(reason);
  }

  /** Lettuce shows a channel only here; its endpoint tells whose it is. */
  private final class ChannelCatcher implements NettyCustomizer {
    @Override
    public void afterChannelInitialized(Channel channel) {
      Object endpoint = channel.pipeline().get(CommandHandler.class).getEndpoint();
      channelsByEndpoint.put(endpoint, channel);
      channel.closeFuture().addListener(closed -> channelsByEndpoint.remove(endpoint));
    }
  }
}
