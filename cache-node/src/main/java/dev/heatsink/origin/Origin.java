package dev.heatsink.origin;

import dev.heatsink.command.CommandTable;
import dev.heatsink.core.copy.Copies;
import dev.heatsink.core.link.Dialer;
import dev.heatsink.core.link.Identity;
import dev.heatsink.core.link.Link;
import dev.heatsink.core.link.LinkException;
import dev.heatsink.core.link.Loop;
import dev.heatsink.core.resp.Reply;
import dev.heatsink.core.resp.Resp;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * One loop's links to the origin, kept apart by identity. Links are made when a client needs them,
 * with that client's credentials. The loop owns it, and its futures complete there; they fail with
 * a {@link LinkException}.
 */
public final class Origin {
  private static final long IDLE_NANOS = TimeUnit.SECONDS.toNanos(30);
  private static final int MAX_IDLE_LEASES = 64;

  private final Loop loop;
  private final Dialer dialer;
  private final CommandTable commands;
  private final Copies.Policy copyPolicy;
  private final boolean passwordRequired;
  private final Map<Identity, CompletableFuture<SharedLink>> shared = new HashMap<>();
  private final Map<Identity, Deque<Lease>> idle = new HashMap<>();
  private final Doorman doorman;

  /** With {@code passwordRequired}, nobody is served while the origin asks for no password. */
  public Origin(
      Loop loop,
      Dialer dialer,
      CommandTable commands,
      Copies.Policy copyPolicy,
      boolean passwordRequired) {
    this.loop = loop;
    this.dialer = dialer;
    this.commands = commands;
    this.copyPolicy = copyPolicy;
    this.passwordRequired = passwordRequired;
    doorman = new Doorman(loop, dialer);
  }

  /** Returns the link that clients with this user and database share, in either protocol. */
  public CompletableFuture<SharedLink> shared(Identity client) {
    Identity identity = client.withResp3(true);
    CompletableFuture<SharedLink> link = shared.get(identity);
    if (link == null || isOver(link)) {
      link =
          dialer
              .dial(identity)
              .thenCompose(
                  handshake -> {
                    commands.learnFrom(handshake.link());
                    return SharedLink.open(loop, handshake, copyPolicy);
                  });
      shared.put(identity, link);
    }
    return link;
  }

  /** Lends a link to a client whom the origin has accepted as {@code identity}. */
  public CompletableFuture<Lease> borrow(Identity identity) {
    Deque<Lease> leases = idle.get(identity);
    while (leases != null && !leases.isEmpty()) {
      Lease lease = leases.pop();
      if (lease.link().isOpen()) {
        return CompletableFuture.completedFuture(lease);
      }
    }
    return dialer.dial(identity).thenApply(handshake -> new Lease(handshake.link()));
  }

  /**
   * Lends a new link to a client whom the origin has yet to accept. An old one would not do: it
   * stays logged in after the origin has been given a password.
   */
  public CompletableFuture<Lease> borrowNew() {
    CompletableFuture<Lease> lease =
        dialer.dial(Identity.ANONYMOUS).thenApply(handshake -> new Lease(handshake.link()));
    return passwordRequired ? lease.thenCompose(Origin::refuseIfOpen) : lease;
  }

  /** Takes back a link on which nothing is pending and no state is left. */
  public void giveBack(Lease lease, Identity identity) {
    Deque<Lease> leases = idle.computeIfAbsent(identity, unused -> new ArrayDeque<>());
    leases.push(lease);
    if (leases.size() > MAX_IDLE_LEASES) {
      leases.removeLast().link().close("idle");
    }
  }

  /** Gives whether a client that has just connected is known to need no password. Never fails. */
  public CompletableFuture<Boolean> admitsAnonymous() {
    return passwordRequired ? CompletableFuture.completedFuture(false) : doorman.admitsAnonymous();
  }

  /** Closes the links that nobody has used for a while. */
  public void closeIdleLinks() {
    shared.values().removeIf(link -> isOver(link) || (link.isDone() && retire(link.join().link())));
    idle.values().forEach(leases -> leases.removeIf(lease -> retire(lease.link())));
    idle.values().removeIf(Deque::isEmpty);
  }

  private boolean retire(Link link) {
    if (link.answered() == link.enqueued() && loop.now() - link.heardAt() > IDLE_NANOS) {
      link.close("idle");
    }
    return !link.isOpen();
  }

  private static boolean isOver(CompletableFuture<SharedLink> link) {
    return link.isCompletedExceptionally() || (link.isDone() && !link.join().link().isOpen());
  }

  // Refusing anonymous clients would not be enough: such an origin accepts any password.
  private static CompletableFuture<Lease> refuseIfOpen(Lease lease) {
    return lease
        .link()
        .ask(Resp.command("PING"))
        .thenApply(
            reply -> {
              if (!reply.isError("NOAUTH")) {
                lease.link().close("it asks for no password");
                throw new LinkException(Reply.error("DENIED Heatsink: " + OriginMonitor.OPEN));
              }
              return lease;
            });
  }
}
