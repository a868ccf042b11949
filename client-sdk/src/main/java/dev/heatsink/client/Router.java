package dev.heatsink.client;

import dev.heatsink.core.link.Dialer;
import dev.heatsink.core.link.Identity;
import dev.heatsink.core.link.Loop;
import dev.heatsink.core.resp.Reply;
import io.lettuce.core.RedisURI;
import io.lettuce.core.SslOptions;
import io.netty.channel.EventLoop;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * Sends requests to nodes, and decides what a failure means. A read, or a write that cannot have
 * run, tries another node; a write that may have run is never sent again. The loop owns it.
 */
final class Router implements Connection.Outcomes {
  private static final int MOST_ATTEMPTS = 4;

  private final Routes routes;
  private final Meters meters;
  private final Dialer dialer;
  private final Identity identity;
  private final long timeoutNanos;
  private final List<Connection> connections = new ArrayList<>();
  private Runnable listener = () -> {};
  private boolean closed;

  Router(Heatsink.Builder options, EventLoop loop, Routes routes, Meters meters) {
    this.routes = routes;
    this.meters = meters;
    SslOptions certificates = options.certificates;
    RedisURI tls = new RedisURI();
    tls.setSsl(options.seeds.tls());
    dialer = new Dialer(new Loop(loop), tls, () -> certificates, options.timeout);
    identity = new Identity(options.credentials, options.seeds.database(), false);
    timeoutNanos = options.timeout.toNanos();
  }

  /** Sets who hears when a connection has become ready or has closed. */
  void onChange(Runnable listener) {
    this.listener = listener;
  }

  /** The future completes on the loop, or fails there with a {@link HeatsinkException}. */
  CompletableFuture<Reply> send(Request request) {
    request.beganAt = System.nanoTime();
    if (closed) {
      fail(request, Engine.CLOSED);
    } else {
      attempt(request);
    }
    return request.result;
  }

  /** Returns a connection to a peer. It may still be opening, or have failed at once. */
  Connection connect(Peer peer, boolean adds) {
    Connection known = adds ? peer.adds : peer.ordinary;
    if (known != null && known.isOpen()) {
      return known;
    }
    Connection made = new Connection(peer, this, this::changed);
    if (adds) {
      peer.adds = made;
    } else {
      peer.ordinary = made;
    }
    if (peer.isShunned(System.nanoTime())) {
      made.close(Peer.STRANGER);
    } else {
      made.open(dialer.dial(peer.address, Identity.ANONYMOUS), identity, adds);
    }
    if (!made.isClosed()) {
      connections.add(made);
    }
    return made;
  }

  void checkTimeouts() {
    long now = System.nanoTime();
    List.copyOf(connections).forEach(connection -> connection.check(now, timeoutNanos));
    connections.removeIf(Connection::isClosed);
  }

  boolean isClosed() {
    return closed;
  }

  void close() {
    closed = true;
    List.copyOf(connections).forEach(connection -> connection.close(Engine.CLOSED));
    dialer.close();
  }

  @Override
  public void onAnswered(Request request) {
    Reply reply = request.reply;
    Reply second = request.followerReply;
    boolean write = request.kind != Request.Kind.READ;
    if (!write && NodeError.of(second).isLocal()) {
      reply = second;
    }
    if (reply == null) {
      throw new IllegalStateException("an answered request has a reply");
    } else if (reply.isError() && !reply.isError("NOSCRIPT")) {
      onError(request, reply);
    } else if (write && request.follower != null && (second == null || second.isError())) {
      String reason = second == null ? "no reply came" : Wire.text(second);
      doubt(request, "the write ran, but the command that completes it may not (" + reason + ")");
    } else {
      meters.answered.accept(request.beganAt);
      request.result.complete(reply);
    }
  }

  @Override
  public void onLost(Request request, boolean sent, String reason) {
    if (request.reply != null && request.kind != Request.Kind.READ) {
      onAnswered(request); // only its follower is in doubt
    } else {
      recover(request, sent, reason);
    }
  }

  private void onError(Request request, Reply reply) {
    NodeError error = NodeError.of(reply);
    if (error.isLocal()) {
      recover(request, error == NodeError.MAY_HAVE_RUN, reply.text());
    } else if (error == NodeError.REPLY_DROPPED && request.kind != Request.Kind.READ) {
      doubt(request, Wire.text(reply));
    } else {
      fail(request, Wire.text(reply));
    }
  }

  private void recover(Request request, boolean mayHaveRun, String reason) {
    Peer peer = request.source().peer;
    String where = peer.describe(reason);
    request.failedAt(peer);
    if (mayHaveRun && request.kind != Request.Kind.READ) {
      doubt(request, "the write may or may not have run (" + where + ")");
    } else if (closed
        || request.failures() >= MOST_ATTEMPTS
        || System.nanoTime() - request.beganAt > 2 * timeoutNanos) {
      fail(request, "no node could serve the request (" + where + ")");
    } else {
      meters.retry.run();
      attempt(request);
    }
  }

  private void attempt(Request request) {
    connect(routes.choose(request), request.kind == Request.Kind.ADD).send(request);
  }

  private void fail(Request request, String message) {
    meters.failed.accept(request.beganAt);
    request.result.completeExceptionally(new HeatsinkException(message));
  }

  private void doubt(Request request, String message) {
    meters.unknown.accept(request.beganAt);
    request.result.completeExceptionally(new UnknownOutcomeException(message));
  }

  private void changed() {
    routes.refresh();
    listener.run();
  }
}
