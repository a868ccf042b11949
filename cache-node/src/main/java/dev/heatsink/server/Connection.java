package dev.heatsink.server;

import dev.heatsink.core.link.Address;
import dev.heatsink.core.resp.Inbox;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.PooledByteBufAllocator;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelOption;
import io.netty.channel.WriteBufferWaterMark;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.util.NetUtil;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One client's socket: an inbox of what it sent and a buffer for replies. Its loop owns it. */
@SuppressWarnings("FutureReturnValueIgnored") // a failed write or close ends in onClosed
public final class Connection {
  private static final Logger LOG = LoggerFactory.getLogger(Connection.class);

  /** Generous, because many clients write a whole pipeline before they read any of it. */
  public static final int BACKLOG_BYTES = Math.min(16 << 20, Inbox.MOST_BYTES / 4);

  private static final WriteBufferWaterMark BACKED_UP =
      new WriteBufferWaterMark(BACKLOG_BYTES / 2, BACKLOG_BYTES);

  private static final int MIN_CHUNK_BYTES = 256;
  private static final int CHUNK_BYTES = 64 << 10;
  private static final long IDLE_CHECK_MILLIS = 2;

  /** One thread, so that huge arrays are made no faster than the loops can count them. */
  private static final Executor GROWER =
      new ThreadPoolExecutor(
          0,
          1,
          1,
          TimeUnit.SECONDS,
          new LinkedBlockingQueue<>(),
          new DefaultThreadFactory("heatsink-grower", true));

  private final Channel channel;
  private final Events events;
  private final Inbox inbox = new Inbox();
  private final ChannelHandlerContext context;
  private final Runnable send = this::send;
  private @Nullable ByteBuf chunk;
  private int lastChunkBytes;
  private long heldBytes;
  private boolean unsent;
  private boolean sendScheduled;
  private boolean relaying;
  private boolean growing;
  private boolean open = true;
  private boolean dropped;
  private boolean released;
  private boolean backedUp;
  private boolean takingInput = true;

  private Connection(Channel channel, Events events) {
    this.channel = channel;
    this.events = events;
    channel.config().setWriteBufferWaterMark(BACKED_UP);
    channel.config().setOption(ChannelOption.ALLOW_HALF_CLOSURE, true);
    String last = channel.pipeline().lastContext().name();
    context = channel.pipeline().addBefore(last, "resp", events).context(events);
  }

  /** Takes over a channel's input, ahead of the last handler in its pipeline. */
  public static Connection serve(
      Channel channel, Function<Connection, ConnectionHandler> handlers) {
    Events events = new Events();
    events.connection = new Connection(channel, events);
    events.handler = handlers.apply(events.connection);
    return events.connection;
  }

  public Address remoteAddress() {
    return channel.remoteAddress() instanceof InetSocketAddress socket
        ? new Address(NetUtil.toAddressString(socket.getAddress()), socket.getPort())
        : new Address("", 0);
  }

  public Inbox inbox() {
    return inbox;
  }

  /** Returns the buffer to write the next reply to. Ask again for each reply. */
  public ByteBuf out() {
    ByteBuf current = chunk;
    return current != null && current.writerIndex() < CHUNK_BYTES ? current : nextChunk();
  }

  /**
   * Writes a piece of a reply, without copying it if it can. Until the last piece, whatever is
   * written to {@link #out} waits, and is lost if the connection closes.
   */
  public void relay(ByteBuf piece, boolean last) {
    queueChunk();
    relaying = !last;
    if (open) {
      // A small part of a buffer would keep all of it from the pool, uncounted.
      ByteBuf whole = piece.unwrap();
      boolean worthKeeping =
          piece.isDirect() && whole != null && piece.readableBytes() >= whole.capacity() / 4;
      ByteBuf sent =
          worthKeeping ? piece.retain() : allocate(piece.readableBytes()).writeBytes(piece);
      context.write(sent, context.voidPromise());
      unsent = true;
    }
  }

  /**
   * Sends what has been written to {@link #out}, once the loop has served all its ready sockets.
   * Sends that follow one another cost less than sends between other work.
   */
  public void flush() {
    queueChunk();
    if (!unsent) {
      return;
    }
    unsent = false;
    if (unreadBytes() >= CHUNK_BYTES) { // too much to hold for that saving
      context.flush();
    } else if (!sendScheduled) {
      sendScheduled = true;
      context.executor().execute(send);
    }
  }

  /** Returns whether the client has left so much unread that no more should be produced. */
  public boolean isBackedUp() {
    return backedUp;
  }

  /** Returns roughly how many bytes the client has left unread. */
  public long unreadBytes() {
    return backedUp
        ? BACKED_UP.low() + channel.bytesBeforeWritable()
        : BACKED_UP.high() - channel.bytesBeforeUnwritable();
  }

  /** Returns roughly the memory that the client takes, in both directions, until it is dropped. */
  public long bufferedBytes() {
    // A channel that has just closed reports its buffer as full.
    return dropped || !channel.isOpen() ? 0 : inbox.capacity() + unreadBytes() + heldBytes;
  }

  /** Counts bytes that are kept for the client elsewhere, and returns their total. */
  public long hold(long moreBytes) {
    heldBytes += moreBytes;
    return heldBytes;
  }

  /** Returns false once it is closed or closing. */
  public boolean isOpen() {
    return open;
  }

  /** Runs a task on the loop once the socket is closed. */
  public void whenClosed(Runnable task) {
    channel.closeFuture().addListener(_ -> task.run());
  }

  /** Stops or resumes reading from the socket. */
  public void setReading(boolean reading) {
    boolean wanted = reading && !growing;
    if (channel.config().isAutoRead() != wanted) {
      channel.config().setAutoRead(wanted);
    }
  }

  /** Sends what has been written, then closes, within a minute. No more input is delivered. */
  public void close() {
    queueChunk();
    if (open) {
      open = false;
      context.writeAndFlush(Unpooled.EMPTY_BUFFER).addListener(ChannelFutureListener.CLOSE);
      Future<?> deadline = context.executor().schedule(() -> context.close(), 1, TimeUnit.MINUTES);
      whenClosed(() -> deadline.cancel(false));
    }
  }

  /**
   * Closes as soon as nothing is in flight. From halfway to the limit on, input is dropped, so that
   * a client that never pauses still gets the reply to every request that has run.
   */
  void closeWhenIdle(Duration limit) {
    long halfway = System.nanoTime() + limit.toNanos() / 2;
    Runnable check =
        () -> {
          takingInput = System.nanoTime() - halfway < 0;
          if (open && events.handler.isIdle()) {
            close();
          }
        };
    Future<?> checks =
        context
            .executor()
            .scheduleWithFixedDelay(check, 0, IDLE_CHECK_MILLIS, TimeUnit.MILLISECONDS);
    whenClosed(() -> checks.cancel(false));
  }

  /** Closes at once, dropping what the client has not read. */
  public void abort(String reason) {
    if (!dropped) {
      logClosing(reason);
    }
    drop();
  }

  public void logClosing(String reason) {
    LOG.warn("Closing the connection from {}: {}", channel.remoteAddress(), reason);
  }

  /** Closes at once, after a failure that may have left the handler in any state. */
  public void fail(Throwable cause) {
    if (!(cause instanceof IOException)) {
      LOG.error("Closing the connection from {}", channel.remoteAddress(), cause);
    }
    drop();
  }

  /**
   * Ends the handler and frees the buffers of a connection that is no longer open, which otherwise
   * waits for the end of the loop's turn. The handler must not be running.
   */
  public void release() {
    if (!released) {
      released = true;
      open = false;
      dropped = true;
      events.handler.onClosed();
      queueChunk();
      inbox.clear();
    }
  }

  public boolean isReleased() {
    return released;
  }

  private void drop() {
    open = false;
    dropped = true;
    context.close();
  }

  private void growInbox() {
    growing = true;
    setReading(false);
    inbox
        .growOn(GROWER, context.executor())
        .whenCompleteAsync(
            (_, failure) -> {
              growing = false;
              if (failure == null) {
                setReading(true);
                events.drained();
              } else {
                fail(failure);
              }
            },
            context.executor());
  }

  private void send() {
    sendScheduled = false;
    context.flush();
  }

  private ByteBuf nextChunk() {
    queueChunk();
    if (chunk != null) { // it waits for a relay to end
      return chunk;
    }
    if (!open) {
      return Unpooled.buffer(); // for late replies: nobody would release a pooled one
    }
    int expected = MIN_CHUNK_BYTES + Math.min(lastChunkBytes + lastChunkBytes / 4, 2 * CHUNK_BYTES);
    chunk = allocate(expected);
    return chunk;
  }

  private static ByteBuf allocate(int bytes) {
    return PooledByteBufAllocator.DEFAULT.ioBuffer(bytes);
  }

  private void queueChunk() {
    ByteBuf full = chunk;
    if (full == null || (relaying && open)) {
      return;
    }
    chunk = null;
    lastChunkBytes = full.writerIndex();
    if (open) {
      context.write(full, context.voidPromise());
      unsent = true;
    } else {
      full.release();
    }
  }

  @SuppressWarnings("NullAway.Init") // serve sets both fields before the loop can raise an event
  private static final class Events extends ChannelInboundHandlerAdapter {
    Connection connection;
    ConnectionHandler handler;

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
      ByteBuf bytes = (ByteBuf) message;
      try {
        if (connection.open && connection.takingInput) {
          connection.inbox.append(bytes);
        }
      } finally {
        bytes.release();
      }
      if (connection.inbox.size() >= CHUNK_BYTES) { // the handler may want no more of this burst
        channelReadComplete(context);
      }
    }

    @Override
    public void channelReadComplete(ChannelHandlerContext context) {
      if (connection.open) {
        handler.onInput();
      }
      if (connection.open
          && connection.inbox.outgrowsLoop()
          && context.channel().config().isAutoRead()) {
        connection.growInbox();
      }
    }

    @Override
    public void channelWritabilityChanged(ChannelHandlerContext context) {
      connection.backedUp = !context.channel().isWritable();
      if (connection.open && !connection.backedUp) {
        // Not from here: this event can fire inside the handler's own flush.
        context.executor().execute(this::drained);
      }
    }

    private void drained() {
      try {
        if (connection.open) {
          handler.onDrained();
        }
      } catch (RuntimeException failure) {
        connection.fail(failure);
      }
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
      if (!(event instanceof ChannelInputShutdownEvent)) {
        context.fireUserEventTriggered(event);
      } else if (connection.open) {
        handler.onInputEnded();
      }
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
      connection.release();
      context.fireChannelInactive();
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
      connection.fail(cause);
    }
  }
}
