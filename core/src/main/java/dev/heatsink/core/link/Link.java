package dev.heatsink.core.link;

import dev.heatsink.core.resp.Reply;
import dev.heatsink.core.resp.Resp;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelOption;
import io.netty.channel.socket.DuplexChannel;
import io.netty.handler.ssl.SslHandler;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One connection to the origin, for its lifetime: it never reconnects and never sends anything
 * twice. Its loop owns it.
 *
 * <p>Commands take <em>positions</em> 1, 2, 3… and are answered in that order, so {@code answered ≤
 * sent ≤ enqueued}. They are flushed together once the loop has read all its ready sockets.
 */
@SuppressWarnings("FutureReturnValueIgnored") // a failed write closes the channel
public final class Link {
  /** Takes over a link's bytes, for clients whose replies no longer pair up with commands. */
  public interface Tunnel {
    /** Takes bytes from the origin, which hold only during this call. */
    void onBytes(ByteBuf bytes);
  }

  private static final byte[] BARRIER = Resp.command("PING");

  private final Loop loop;
  private final Channel channel;
  private final Silence silence;
  private final long openedAt;
  private final ChannelHandlerContext wire;
  private final Runnable flush = this::flush;
  private final Runnable noteSlice = this::noteSlice;
  private final Unanswered unanswered = new Unanswered();
  private final Outbox outbox;
  private final Incoming incoming = new Incoming(this, unanswered);
  private final List<Runnable> closeListeners = new ArrayList<>();
  private final Watchers watchers = new Watchers();
  private final Consumer<Watcher> reportProgress = this::reportProgress;
  private @Nullable Tunnel tunnel;

  private Counters.Server server = new Counters.Server();
  private long enqueued;
  private long sent;
  private long wanted;
  private long lastBarrier;
  private long lastUntimed;
  private long heardAt;
  private long slicedAt;
  private boolean flushScheduled;
  private boolean open = true;
  private boolean lost;
  private boolean hangUpExpected;
  private boolean backedUp;
  private String closeReason = "";

  /** Takes over a channel's bytes, ahead of all its handlers but TLS. */
  public Link(Loop loop, Channel channel, Duration timeout) {
    this.loop = loop;
    this.channel = channel;
    this.silence = new Silence(loop, timeout, this::silentSince, this::lose);
    this.outbox = new Outbox(channel.alloc());
    this.openedAt = loop.now();
    this.heardAt = openedAt;
    ChannelHandlerContext tls = channel.pipeline().context(SslHandler.class);
    if (tls == null) {
      channel.pipeline().addFirst("link", new Events());
    } else {
      channel.pipeline().addAfter(tls.name(), "link", new Events());
    }
    this.wire = channel.pipeline().context("link");
  }

  void countIn(Counters.Server server) {
    this.server = server;
  }

  /**
   * Takes the next position, and returns the buffer to write exactly one command to. If either
   * throws, the caller must {@link #fail} the link.
   */
  public ByteBuf enqueue(Receiver receiver) {
    unanswered.add(answered(), ++enqueued, receiver, loop.now());
    loop.counters().originCommands++;
    server.commands++;
    return out();
  }

  /** Enqueues a command's frame and returns its position. */
  public long send(byte[] command, Receiver receiver) {
    try {
      enqueue(receiver).writeBytes(command);
    } catch (RuntimeException | OutOfMemoryError failure) {
      fail(failure);
      throw failure;
    }
    return enqueued;
  }

  /** Sends a huge frame that will not change, without copying it at once. */
  public void sendInSlices(ByteBuf frame, Receiver receiver) {
    enqueue(receiver);
    outbox.add(frame);
  }

  /** Sends a command of the node's own. The future fails with a {@link LinkException}. */
  public CompletableFuture<Reply> ask(byte[] command) {
    CompletableFuture<Reply> answer = new CompletableFuture<>();
    Runnable fail = () -> answer.completeExceptionally(LinkException.unreachable(closeReason));
    if (!open) {
      fail.run();
      return answer;
    }
    closeListeners.add(fail);
    send(
        command,
        (_, frame) -> {
          closeListeners.remove(fail);
          answer.complete(frame.copy());
        });
    return answer;
  }

  /** Gives the next position to a draft and returns it. */
  public long reserve(Draft draft) {
    unanswered.add(answered(), ++enqueued, draft, loop.now());
    outbox.leaveGap(enqueued, draft);
    scheduleFlush();
    return enqueued;
  }

  /**
   * Sees to it that {@code position}, at most {@code enqueued + 1}, gets answered. If no command
   * takes it, a barrier does, once the barrier before it is back.
   */
  public void want(long position) {
    if (position > enqueued && position > wanted) {
      wanted = position;
      scheduleFlush();
    }
  }

  /** Lets the commands enqueued so far take as long as they like. */
  public void suspendTimeout() {
    lastUntimed = enqueued;
  }

  /** Asks for one call when the link next makes progress or is lost. It must still be open. */
  public void watch(Watcher watcher) {
    watchers.add(watcher);
  }

  public void onPush(Consumer<Reply> listener) {
    incoming.onPush(listener);
  }

  public void onClose(Runnable listener) {
    closeListeners.add(listener);
  }

  /** Stops reading replies: from now on, bytes go to {@code tunnel} and come from {@link #out}. */
  public void becomeTunnel(Tunnel tunnel) {
    this.tunnel = tunnel;
  }

  /** Returns the buffer that the next flush sends. Only a tunnel writes without a position. */
  public ByteBuf out() {
    scheduleFlush();
    return outbox.bytes();
  }

  /** Returns whether the origin is behind with reading. Watchers hear when it has caught up. */
  public boolean isBackedUp() {
    return backedUp;
  }

  /** Returns roughly how many bytes of commands the socket has yet to take. */
  public long unsentBytes() {
    return (backedUp ? channel.bytesBeforeWritable() : 0) + outbox.size();
  }

  /** Stops or resumes reading. The time without reading does not count as the origin's silence. */
  public void setReading(boolean reading) {
    if (channel.config().isAutoRead() != reading) {
      heardAt = loop.now();
      channel.config().setAutoRead(reading);
    }
  }

  /** Sends what is enqueued and then the end of the stream, upon which the origin hangs up. */
  public void endOutput() {
    expectHangUp();
    flush();
    wire.writeAndFlush(Unpooled.EMPTY_BUFFER)
        .addListener(_ -> ((DuplexChannel) channel).shutdownOutput());
  }

  /** Notes that the origin has been asked to hang up, which is then no loss. */
  public void expectHangUp() {
    hangUpExpected = true;
  }

  public long enqueued() {
    return enqueued;
  }

  public long sent() {
    return sent;
  }

  public long answered() {
    return incoming.answered();
  }

  /** Returns a time before the last answered command was sent. */
  public long confirmedAt() {
    return incoming.confirmedAt();
  }

  /** Returns when the origin last sent anything. */
  public long heardAt() {
    return heardAt;
  }

  public long openedAt() {
    return openedAt;
  }

  /** Returns how long the last answered command took. */
  public long roundTripNanos() {
    return incoming.roundTripNanos();
  }

  /** Returns whether every command has its whole reply. */
  public boolean isIdle() {
    return answered() == enqueued && !incoming.isAmidReply();
  }

  public boolean isOpen() {
    return open;
  }

  public String closeReason() {
    return closeReason;
  }

  /** Returns whether it broke or went silent, rather than being closed or ended. */
  public boolean wasLost() {
    return lost;
  }

  /** Closes the link and tells its watchers. Nothing may be enqueued afterwards. */
  public void close(String reason) {
    if (!open) {
      return;
    }
    open = false;
    closeReason = reason;
    outbox.discard();
    channel.close();
    silence.stop();
    List.copyOf(closeListeners).forEach(Runnable::run);
    watchers.tellLoss(lossError());
  }

  /** Gives it up after a failure that may have left a position without its whole command. */
  public void fail(Throwable cause) {
    lose(Failures.describe(cause));
  }

  private Reply lossError() {
    return LinkException.lost(closeReason).reply();
  }

  void lose(String reason) {
    if (open) {
      lost = !hangUpExpected;
      loop.counters().linksLost += lost ? 1 : 0;
      if (channel.isActive()) { // or the kernel would go on trying to deliver what was given up
        channel.config().setOption(ChannelOption.SO_LINGER, 0);
      }
      close(reason);
    }
  }

  private void scheduleFlush() {
    if (!flushScheduled) {
      flushScheduled = true;
      loop.executor().execute(flush);
    }
  }

  private void flush() {
    if (open && wanted > enqueued && answered() >= lastBarrier) {
      lastBarrier = send(BARRIER, Receiver.NOBODY);
      loop.counters().barriers++;
    }
    flushScheduled = false;
    if (!open) {
      outbox.discard();
    } else if (!outbox.isEmpty()) {
      sent = enqueued;
      silence.expectReply();
      writeOutbox();
    }
  }

  private void writeOutbox() {
    try {
      while (!outbox.isEmpty()) {
        Slices.write(outbox.take(unanswered, loop.counters(), server), wire, noteSlice);
      }
      wire.flush();
    } catch (RuntimeException | OutOfMemoryError failure) {
      fail(failure);
    }
  }

  private void noteSlice() {
    slicedAt = loop.peek();
  }

  private long silentSince() {
    boolean amidReply = incoming.isAmidReply();
    if (answered() == sent && !amidReply) {
      return Silence.NOTHING_OWED;
    }
    if (!channel.config().isAutoRead() || (answered() < lastUntimed && !amidReply)) {
      return loop.now();
    }
    long aliveAt = Math.max(heardAt, slicedAt);
    return amidReply ? aliveAt : Math.max(aliveAt, unanswered.time(answered() + 1));
  }

  private void reportProgress(Watcher watcher) {
    try {
      if (open) {
        watcher.onProgress();
        return;
      }
    } catch (RuntimeException | OutOfMemoryError failure) { // the others must still hear
      fail(failure);
    }
    watcher.onLost(lossError());
  }

  private final class Events extends ChannelInboundHandlerAdapter {
    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
      ByteBuf bytes = (ByteBuf) message;
      try {
        heardAt = loop.tick();
        if (tunnel != null) {
          tunnel.onBytes(bytes);
        } else {
          incoming.receive(bytes);
        }
      } finally {
        bytes.release();
      }
    }

    @Override
    public void channelReadComplete(ChannelHandlerContext context) {
      if (open) {
        if (wanted > enqueued) {
          scheduleFlush();
        }
        watchers.tellEach(reportProgress);
      }
    }

    @Override
    public void channelWritabilityChanged(ChannelHandlerContext context) {
      backedUp = !channel.isWritable();
      if (tunnel != null && !backedUp) {
        loop.executor().execute(() -> channelReadComplete(context));
      }
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
      lose("it closed the connection");
      incoming.close();
      context.fireChannelInactive();
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
      fail(cause);
    }
  }
}
