package dev.heatsink.session;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heatsink.server.Connection;
import dev.heatsink.server.Unserved;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.embedded.EmbeddedChannel;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ClientMemoryTest {
  private static final int MIB = 1 << 20;

  private final AtomicLong total = new AtomicLong();
  private final ClientMemory loop = new ClientMemory(total, 10 * MIB, 2);
  private final ClientMemory otherLoop = new ClientMemory(total, 10 * MIB, 2);

  @Test
  void aClientIsNotClosedForWhatAnotherLoopsClientHolds() {
    Connection large = holding(otherLoop, 9 * MIB);
    Connection small = holding(loop, 2 * MIB);

    otherLoop.review();

    assertThat(small.isOpen()).isTrue();
    assertThat(large.isOpen()).isFalse();
  }

  @Test
  void manySmallBacklogsAddUp() {
    List<Connection> clients = Stream.generate(() -> holding(loop, 32 << 10)).limit(400).toList();

    assertThat(clients.stream().filter(Connection::isOpen).count()).isBetween(280L, 330L);
  }

  private static Connection holding(ClientMemory memory, int bytes) {
    Connection connection =
        Connection.serve(
            new EmbeddedChannel(new ChannelInboundHandlerAdapter()), _ -> new Unserved());
    connection.hold(bytes);
    memory.open(connection).mayHaveGrown();
    return connection;
  }
}
