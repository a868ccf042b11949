package dev.heatsink.origin;

import dev.heatsink.core.link.Address;
import dev.heatsink.core.link.Failures;
import dev.heatsink.core.link.Handshake;
import dev.heatsink.core.link.Identity;
import dev.heatsink.core.link.Link;
import dev.heatsink.core.link.LinkException;
import dev.heatsink.core.link.Loop;
import dev.heatsink.core.link.Receiver;
import dev.heatsink.core.resp.Reply;
import dev.heatsink.core.resp.Resp;
import dev.heatsink.core.route.HashSlot;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * One loop's links to one server of the origin, kept apart by identity. Links are made when a
 * client needs them, with that client's credentials. The loop owns it, and its futures complete
 * there; they fail with a {@link LinkException}.
 */
public final class Origin {
  private static final long IDLE_NANOS = TimeUnit.SECONDS.toNanos(30);
  private static final int MAX_IDLE_LEASES = 64;

  private final Origins origins;
  private final Loop loop;
  private final Address address;
  private final boolean inCluster;
  private final Map<Identity, CompletableFuture<SharedLink>> shared = new HashMap<>();
  private final Map<Identity, Deque<Lease>> idle = new HashMap<>();
  private final Set<Link> links = new HashSet<>();
  private final Doorman doorman;
  private boolean recognised;
  private long troubledAt;
  private @Nullable String retirement;

  Origin(Origins origins, Address address, boolean inCluster) {
    this.origins = origins;
    this.loop = origins.loop;
    this.address = address;
    this.inCluster = inCluster;
    doorman = new Doorman(loop, () -> dial(Identity.ANONYMOUS));
  }

  public Address address() {
    return address;
  }

  /** Returns whether its links have been closed for good. */
  public boolean isRetired() {
    return retirement != null;
  }

  /** Returns whether it is still the one server that the origin consists of. */
  public boolean isWholeOrigin() {
    return !inCluster && origins.home() == this;
  }

  /** Returns false while the server might be part of a cluster that the node knows nothing of. */
  public boolean isRecognised() {
    return recognised || origins.layout().recognised();
  }

  /** Asks what the server is, as a client. It succeeds too if that client needs a password. */
  public CompletableFuture<?> recognise(Identity client) {
    return dial(client.withResp3(true))
        .handle((handshake, failure) -> {
          if (handshake != null) {
            handshake.link().close("it has been recognised");
          } else if (!LinkException.from(failure).reply().isError("NOAUTH")) {
            throw LinkException.from(failure);
          }
          return true;
        });
  }

  /** Returns whether one of the node's own keys should be here, as far as the node knows. */
  public boolean shouldHold(String key) {
    return origins.atlas.hasDirectory() && address.equals(origins.layout().owner(HashSlot.of(key)));
  }

  /** Returns endings for a key's name, of which one at least should make it fall on this server. */
  public List<String> tags() {
    ClusterMap cluster = origins.layout().cluster();
    return cluster == null ? List.of("") : cluster.tagsOn(address);
  }

  /** Returns the link that clients with this user and database share, in either protocol. */
  public CompletableFuture<SharedLink> shared(Identity client) {
    Identity identity = client.withResp3(true);
    CompletableFuture<SharedLink> link = shared.get(identity);
    if (link == null || isOver(link)) {
      link =
          dial(identity)
              .thenCompose(handshake -> {
                origins.commands.learnFrom(handshake.link());
                name(handshake.link());
                return SharedLink.open(loop, handshake, identity.user(), origins.copyPolicy);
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
    return dial(identity).thenCompose(handshake -> onceAccepted(handshake.link()));
  }

  // A handshake may be empty, and a server at its maxclients hangs up only after connecting.
  private static CompletableFuture<Lease> onceAccepted(Link link) {
    return link.answered() > 0
        ? CompletableFuture.completedFuture(new Lease(link))
        : link.ask(Resp.command("PING")).thenApply(_ -> new Lease(link));
  }

  /**
   * Lends a new link to a client whom the origin has yet to accept. An old one would not do: it
   * stays logged in after the origin has been given a password.
   */
  public CompletableFuture<Lease> borrowNew() {
    CompletableFuture<Lease> lease =
        dial(Identity.ANONYMOUS).thenApply(handshake -> new Lease(handshake.link()));
    return origins.passwordRequired ? lease.thenCompose(Origin::refuseIfOpen) : lease;
  }

  /** Takes back a link on which nothing is pending and no state is left. */
  public void giveBack(Lease lease, Identity identity) {
    Deque<Lease> leases = idle.computeIfAbsent(identity, _ -> new ArrayDeque<>());
    leases.push(lease);
    if (leases.size() > MAX_IDLE_LEASES) {
      leases.removeLast().link().close("idle");
    }
  }

  /** Gives whether a client that has just connected is known to need no password. Never fails. */
  public CompletableFuture<Boolean> admitsAnonymous() {
    return origins.passwordRequired
        ? CompletableFuture.completedFuture(false)
        : doorman.admitsAnonymous();
  }

  /** Returns when a link to it last failed, or 0. */
  long troubledAt() {
    return troubledAt;
  }

  void retire(String reason) {
    retirement = reason;
    List.copyOf(links).forEach(link -> link.close(reason));
  }

  void closeIdleLinks() {
    shared
        .values()
        .removeIf(link -> isOver(link) || (link.isDone() && closeIfIdle(link.join().link())));
    idle.values().forEach(leases -> leases.removeIf(lease -> closeIfIdle(lease.link())));
    idle.values().removeIf(Deque::isEmpty);
  }

  @SuppressWarnings("FutureReturnValueIgnored") // a link that failed needs no name
  void nameLinks() {
    shared.values().forEach(link -> link.thenAccept(made -> name(made.link())));
  }

  private void name(Link link) {
    if (origins.linkName != null && link.isOpen()) {
      link.send(Resp.command("CLIENT", "SETNAME", origins.linkName), Receiver.NOBODY);
    }
  }

  private CompletableFuture<Handshake> dial(Identity identity) {
    if (retirement != null) {
      return CompletableFuture.failedFuture(LinkException.unreachable(retirement));
    }
    return origins
        .dialer
        .dial(address, identity)
        .whenComplete(
            (_, failure) -> noteTrouble(failure != null && !LinkException.from(failure).isDenial()))
        .thenApply(handshake -> adopt(handshake, identity));
  }

  private Handshake adopt(Handshake handshake, Identity identity) {
    Link link = handshake.link();
    boolean mistaken = identity.resp3() && handshake.isCluster() != inCluster;
    String refusal = mistaken ? OriginMonitor.UNMAPPED : retirement;
    if (handshake.isCluster()) {
      origins.atlas.noteCluster();
    }
    if (refusal != null) {
      link.close(refusal);
      throw LinkException.unreachable(refusal);
    }
    recognised |= identity.resp3();
    links.add(link);
    link.onClose(() -> {
      links.remove(link);
      if (link.wasLost()) {
        origins.onUpset();
        noteTrouble(true);
      }
    });
    return handshake;
  }

  private void noteTrouble(boolean troubled) {
    if (troubled) {
      troubledAt = loop.now();
      origins.onTrouble();
    }
  }

  static boolean isIdle(Link link, Loop loop) {
    return link.isIdle() && loop.now() - link.heardAt() > IDLE_NANOS;
  }

  private boolean closeIfIdle(Link link) {
    if (isIdle(link, loop)) {
      link.close("idle");
    }
    return !link.isOpen();
  }

  private static boolean isOver(CompletableFuture<SharedLink> link) {
    return Failures.isOver(link.thenApply(SharedLink::link));
  }

  // Refusing anonymous clients would not be enough: such an origin accepts any password.
  private static CompletableFuture<Lease> refuseIfOpen(Lease lease) {
    return lease
        .link()
        .ask(Resp.command("PING"))
        .thenApply(reply -> {
          if (!reply.isError("NOAUTH")) {
            lease.link().close("it asks for no password");
            throw new LinkException(Reply.error("DENIED Heatsink: " + OriginMonitor.OPEN));
          }
          return lease;
        });
  }
}
