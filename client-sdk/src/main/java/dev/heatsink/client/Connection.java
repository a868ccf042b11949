package dev.heatsink.client;

import dev.heatsink.core.link.Handshake;
import dev.heatsink.core.link.Identity;
import dev.heatsink.core.link.Link;
import dev.heatsink.core.link.LinkException;
import dev.heatsink.core.link.Receiver;
import dev.heatsink.core.resp.Reply;
import dev.heatsink.core.resp.Resp;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * One connection to a node, from its handshake to its end. Requests wait here until it is ready,
 * and each is handed back exactly once. The loop owns it.
 */
@SuppressWarnings("FutureReturnValueIgnored") // every failure of the handshake ends in close
final class Connection implements Receiver {
  private static final byte[] ID = Resp.command("HEATSINK", "ID");
  private static final byte[] HELLO = Resp.command("HEATSINK", "HELLO", "1");
  private static final byte[] HELLO_ADDS = Resp.command("HEATSINK", "HELLO", "1", "ADDS");
  private static final byte[] PING = Resp.command("PING");

  /** Takes requests back. */
  interface Outcomes {
    void onAnswered(Request request);

    /** Some reply is missing. If the request was not {@code sent}, it cannot have run. */
    void onLost(Request request, boolean sent, String reason);
  }

  final Peer peer;
  private final Outcomes outcomes;
  private final Runnable onChange;
  private final Deque<Request> waiting = new ArrayDeque<>();
  private final Deque<Request> inFlight = new ArrayDeque<>();
  private @Nullable Link link;
  private @Nullable String run;
  private @Nullable String closeReason;
  private boolean retired;

  /** The listener hears when it has become ready, and when it has closed. */
  Connection(Peer peer, Outcomes outcomes, Runnable onChange) {
    this.peer = peer;
    this.outcomes = outcomes;
    this.onChange = onChange;
  }

  /** Takes a link on which nothing has been sent. */
  void open(CompletableFuture<Handshake> dialed, Identity identity, boolean adds) {
    dialed
        .thenCompose(anonymous -> recognise(anonymous.link()))
        .thenCompose(known -> Handshake.run(known, identity))
        .thenCompose(handshake -> greet(handshake.link(), adds))
        .whenComplete((greeting, failure) -> {
          if (failure == null) {
            begin(greeting);
          } else {
            close(LinkException.from(failure).reason());
          }
        });
  }

  boolean isReady() {
    return run != null && isOpen();
  }

  /** Returns whether it takes requests. */
  boolean isOpen() {
    return closeReason == null && !retired;
  }

  boolean isClosed() {
    return closeReason != null;
  }

  /** Returns which process is at the other end, once it has been ready. */
  @Nullable String run() {
    return run;
  }

  void send(Request request) {
    request.connection = this;
    request.sentAt = System.nanoTime();
    if (closeReason != null) {
      outcomes.onLost(request, false, closeReason);
    } else if (run == null || link == null) {
      waiting.add(request);
    } else {
      inFlight.add(request);
      request.position = link.send(request.command, this);
      if (request.follower != null) {
        link.send(request.follower, this);
      }
    }
  }

  @Override
  public void onReply(long position, Reply reply) {
    Request request = inFlight.element();
    if (position == request.position) {
      request.reply = reply.copy();
    } else {
      request.followerReply = reply.copy();
    }
    if (request.follower == null || position > request.position) {
      outcomes.onAnswered(inFlight.remove());
    }
  }

  /** Has it close once it has nothing left to do. */
  void retire() {
    retired = true;
  }

  /** A link notices only silence; this also bounds a node that answers, but ever later. */
  void check(long now, long timeoutNanos) {
    Request oldest = inFlight.isEmpty() ? waiting.peek() : inFlight.peek();
    if (oldest == null && retired) {
      close("it is no longer needed");
    } else if (oldest != null && now - oldest.sentAt > timeoutNanos) {
      close("no reply for " + TimeUnit.NANOSECONDS.toMillis(timeoutNanos) + " ms");
    }
  }

  void close(String reason) {
    if (closeReason != null) {
      return;
    }
    closeReason = reason;
    long sentThrough = link == null ? 0 : link.sent();
    if (link != null) {
      link.close(reason);
    }
    if (!retired) {
      peer.problem = reason;
    }
    onChange.run();
    for (Request request = inFlight.poll(); request != null; request = inFlight.poll()) {
      outcomes.onLost(request, request.position <= sentThrough, reason);
    }
    for (Request request = waiting.poll(); request != null; request = waiting.poll()) {
      outcomes.onLost(request, false, reason);
    }
  }

  /** Only a seed, or the process that the ring lists, may see the password. */
  private CompletableFuture<Link> recognise(Link made) {
    link = made;
    if (closeReason != null) {
      made.close(closeReason);
    }
    if (peer.seed) {
      return CompletableFuture.completedFuture(made);
    }
    return made.ask(ID)
        .thenApply(id -> {
          if (!peer.accepts(id.text(), System.nanoTime())) {
            throw LinkException.unreachable(Peer.STRANGER);
          }
          return made;
        });
  }

  private static CompletableFuture<Reply> greet(Link made, boolean adds) {
    return made.ask(adds ? HELLO_ADDS : HELLO).thenCompose(reply -> explain(made, reply));
  }

  /** A node cannot admit anyone while its origin is away. A PING tells that from a password. */
  private static CompletableFuture<Reply> explain(Link link, Reply greeting) {
    return greeting.isError("NOAUTH")
        ? link.ask(PING).thenApply(pong -> pong.isError() ? pong : greeting)
        : CompletableFuture.completedFuture(greeting);
  }

  private void begin(Reply greeting) {
    if (greeting.isError("ERR unknown command")) {
      close("it is not a Heatsink node; give the client a node's address, and the node Redis's");
    } else if (greeting.isError()) {
      close(greeting.text());
    } else if (link != null && closeReason == null) {
      Link ready = link;
      ready.onClose(() -> close(ready.closeReason()));
      run = greeting.text();
      onChange.run();
      for (Request request = waiting.poll(); request != null; request = waiting.poll()) {
        send(request);
      }
    }
  }
}
