package dev.heatsink.client;

import static java.util.stream.Collectors.joining;

import dev.heatsink.core.resp.Reply;
import dev.heatsink.core.resp.Resp;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps the client connected to the ring's nodes, and asks them for it in turn. Loop only. */
@SuppressWarnings("FutureReturnValueIgnored") // the next poll makes up for one that fails
final class RingWatch {
  /** A draining node serves on for 1.5 s at least, and the others hear of it within 1 s. */
  static final long POLL_MILLIS = 250;

  private static final Logger LOG = LoggerFactory.getLogger(RingWatch.class);

  private final Routes routes;
  private final Router router;
  private final CompletableFuture<Boolean> started = new CompletableFuture<>();
  private boolean asked;
  private int turn;

  RingWatch(Routes routes, Router router) {
    this.routes = routes;
    this.router = router;
    router.onChange(this::onChange);
  }

  /** Completes when a seed has given the ring, and fails when all have failed. */
  CompletableFuture<Boolean> start() {
    poll();
    return started;
  }

  void poll() {
    if (router.isClosed()) {
      return;
    }
    connect();
    List<Peer> ready =
        routes.all().stream().filter(routes::sharesRing).filter(Peer::isReady).toList();
    if (!ready.isEmpty()) {
      turn = (turn + 1) % ready.size();
      ask(ready.get(turn));
    }
  }

  private void connect() {
    List<Peer> wanted = routes.wanted();
    wanted.forEach(peer -> router.connect(peer, false));
    routes.groupPeers().forEach(peer -> router.connect(peer, false));
    for (Peer seed : routes.seeds()) {
      if (!routes.hasLivePeer()) {
        router.connect(seed, false);
      } else if (!wanted.contains(seed) && routes.sharesRing(seed)) {
        seed.retire();
      }
    }
  }

  private void ask(Peer peer) {
    asked = true;
    byte[] command = Resp.command("HEATSINK", "RING", Long.toString(routes.version()));
    Request request = Request.toAnyNode(command);
    request.beganAt = System.nanoTime();
    request.result.whenComplete((reply, failure) -> {
      if (failure == null) {
        adopt(reply);
        started.complete(true);
      } else {
        started.completeExceptionally(failure);
      }
    });
    router.connect(peer, false).send(request);
  }

  private void adopt(Reply reply) {
    try {
      List<Peer> before = routes.wanted();
      routes.adopt(Ring.parse(reply));
      if (!routes.wanted().equals(before) && !router.isClosed()) {
        connect();
      }
    } catch (RuntimeException malformed) {
      LOG.warn("A node's ring cannot be read, so the last one stays in use", malformed);
    }
  }

  private void onChange() {
    if (asked) {
      return;
    }
    List<Peer> seeds = routes.seeds();
    seeds.stream().filter(Peer::isReady).findFirst().ifPresent(this::ask);
    if (!asked && seeds.stream().allMatch(seed -> seed.problem != null)) {
      String reasons =
          seeds.stream()
              .map(seed -> seed.describe(String.valueOf(seed.problem)))
              .collect(joining("; "));
      started.completeExceptionally(new HeatsinkException("cannot connect (" + reasons + ")"));
    }
  }
}
