package dev.heatsink.bench.limits;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** Many clients that do the same thing, on the caller's thread, and read only when told to. */
final class Crowd implements AutoCloseable {
  /** Keeps the kernel from holding what the node is meant to cope with. */
  private static final int SOCKET_BUFFER_BYTES = 128 << 10;

  private static final Duration STANDSTILL = Duration.ofMillis(200);
  private static final Duration LOOK_AGAIN = Duration.ofMillis(1);

  private static final class Member {
    final SocketChannel channel;
    ByteBuffer unsent = ByteBuffer.allocate(0);

    Member(SocketChannel channel) {
      this.channel = channel;
    }
  }

  private final List<Member> members = new ArrayList<>();

  Crowd(int port, int clients) {
    try {
      while (members.size() < clients) {
        SocketChannel channel = SocketChannel.open();
        members.add(new Member(channel));
        channel.setOption(StandardSocketOptions.SO_RCVBUF, SOCKET_BUFFER_BYTES);
        channel.setOption(StandardSocketOptions.SO_SNDBUF, SOCKET_BUFFER_BYTES);
        channel.setOption(StandardSocketOptions.SO_LINGER, 0); // they leave as a crash would
        channel.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
        channel.configureBlocking(false);
      }
    } catch (IOException e) {
      close();
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Has each client send these bytes, until the node takes no more of them.
   *
   * @return how many clients are held back: still connected, with bytes left to send
   */
  long offer(String bytes) {
    ByteBuffer shared = ByteBuffer.allocateDirect(bytes.length()).put(bytes.getBytes(ISO_8859_1));
    members.forEach(member -> member.unsent = shared.duplicate().flip());
    long movedAt = System.nanoTime();
    while (countUnfinished() > 0 && System.nanoTime() - movedAt < STANDSTILL.toNanos()) {
      if (sendSome() > 0) {
        movedAt = System.nanoTime();
      } else {
        LockSupport.parkNanos(LOOK_AGAIN.toNanos());
      }
    }
    return countUnfinished();
  }

  /** Sends what is left, and fails unless every client gets exactly these replies. */
  void expect(String replies) {
    List<ByteBuffer> received =
        members.stream().map(_ -> ByteBuffer.allocate(replies.length())).toList();
    Lab.eventually("the replies to " + members.size() + " clients")
        .atMost(Duration.ofMinutes(2))
        .pollInterval(LOOK_AGAIN)
        .until(() -> {
          sendSome();
          for (int i = 0; i < members.size(); i++) {
            Verdict.require(receive(members.get(i), received.get(i)), "a client was closed");
          }
          return received.stream().noneMatch(ByteBuffer::hasRemaining);
        });
    received.forEach(bytes -> Verdict.expect(ISO_8859_1.decode(bytes.flip()).toString(), replies));
  }

  @Override
  public void close() {
    try {
      for (Member member : members) {
        member.channel.close();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private long countUnfinished() {
    return members.stream().filter(member -> member.unsent.hasRemaining()).count();
  }

  private long sendSome() {
    long sent = 0;
    for (Member member : members) {
      try {
        sent += member.unsent.hasRemaining() ? member.channel.write(member.unsent) : 0;
      } catch (IOException closedByTheNode) {
        member.unsent.position(member.unsent.limit());
      }
    }
    return sent;
  }

  private static boolean receive(Member member, ByteBuffer into) {
    try {
      return !into.hasRemaining() || member.channel.read(into) >= 0;
    } catch (IOException closedByTheNode) {
      return false;
    }
  }
}
