package dev.heatsink.origin;

import static dev.heatsink.core.link.Failures.isOver;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.heatsink.core.link.Address;
import dev.heatsink.core.link.Dialer;
import dev.heatsink.core.link.Handshake;
import dev.heatsink.core.link.Identity;
import dev.heatsink.core.link.Link;
import dev.heatsink.core.link.LinkException;
import dev.heatsink.core.link.Loop;
import dev.heatsink.core.link.Receiver;
import dev.heatsink.core.resp.Reply;
import dev.heatsink.core.resp.Resp;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * Takes commands that the node composes to whichever primary has their slot, in no particular
 * order. A loop owns it, and its futures complete there, or fail with a {@link LinkException}.
 */
@SuppressWarnings("FutureReturnValueIgnored")
public final class Courier {
  private static final byte[] ASKING = Resp.command("ASKING");
  private static final int MOST_TRIES = 200;
  private static final long PAUSE_MILLIS = 10;

  private record Way(Address server, Identity identity) {}

  private final Loop loop;
  private final Dialer dialer;
  private final Atlas atlas;
  private final Identity own;
  private final Map<Way, CompletableFuture<Link>> links = new HashMap<>();

  public Courier(Loop loop, Dialer dialer, Atlas atlas, OriginUri uri) {
    this.loop = loop;
    this.dialer = dialer;
    this.atlas = atlas;
    own = new Identity(uri.credentials(), 0, true);
    atlas.follow(_ -> loop.executor().execute(this::closeIdleLinks));
  }

  public Layout layout() {
    return atlas.layout();
  }

  /** Sends a command as the user in the origin's URI, in database 0. The reply is in RESP3. */
  public CompletableFuture<Reply> ask(int slot, byte[] command) {
    return askAs(own, slot, command);
  }

  public CompletableFuture<Reply> askAs(Identity identity, int slot, byte[] command) {
    return new Delivery(identity, slot, command).toOwner();
  }

  /** Returns the way to the directory. */
  public Housekeeping toDirectory() {
    return command ->
        ask(Housekeeping.DIRECTORY_SLOT, command)
            .thenApply(reply -> {
              if (!reply.isError("NOSCRIPT")) {
                atlas.setHasDirectory(!reply.isError());
              }
              return reply;
            });
  }

  /** Closes the links that are not in use, and those to a primary that sentinels have deposed. */
  public void closeIdleLinks() {
    Layout layout = atlas.layout();
    for (Way way : List.copyOf(links.keySet())) {
      CompletableFuture<Link> link = links.getOrDefault(way, failedFuture(nowhere()));
      boolean deposed = !layout.isCluster() && !layout.primaries().contains(way.server);
      if (deposed || isOver(link) || (link.isDone() && Origin.isIdle(link.join(), loop))) {
        links.remove(way);
        link.thenAccept(open -> open.close("it is no longer needed"));
      }
    }
  }

  private CompletableFuture<Link> linkFor(Way way) {
    CompletableFuture<Link> link = links.get(way);
    if (link == null || isOver(link)) {
      link = dialer.dial(way.server, way.identity).thenApply(Handshake::link);
      links.put(way, link);
    }
    return link;
  }

  private static LinkException nowhere() {
    return LinkException.unreachable("no primary is known for the key");
  }

  private final class Delivery {
    private final Identity identity;
    private final int slot;
    private final byte[] command;
    private int tries;

    Delivery(Identity identity, int slot, byte[] command) {
      this.identity = identity;
      this.slot = slot;
      this.command = command;
    }

    CompletableFuture<Reply> toOwner() {
      Address owner = atlas.layout().owner(slot);
      return owner == null ? failedFuture(nowhere()) : to(owner, false);
    }

    private CompletableFuture<Reply> to(Address server, boolean asking) {
      return linkFor(new Way(server, identity))
          .thenCompose(link -> send(link, asking))
          .thenCompose(reply -> follow(server, reply));
    }

    private CompletableFuture<Reply> send(Link link, boolean asking) {
      if (asking && link.isOpen()) {
        link.send(ASKING, Receiver.NOBODY);
      }
      return link.ask(command)
          .exceptionallyCompose(
              failure -> failedFuture(LinkException.lost(LinkException.from(failure).reason())));
    }

    private CompletableFuture<Reply> follow(Address server, Reply reply) {
      Redirection redirection = Redirection.in(reply, server, slot, atlas.layout());
      if (redirection == null) {
        return completedFuture(reply);
      }
      redirection.inform(atlas, server);
      if (++tries > MOST_TRIES) {
        return failedFuture(LinkException.unreachable("the slot is moving between primaries"));
      }
      CompletableFuture<Boolean> paused = new CompletableFuture<>();
      long pause = tries == 1 ? 0 : PAUSE_MILLIS;
      loop.executor().schedule(() -> paused.complete(true), pause, TimeUnit.MILLISECONDS);
      Address target = redirection.target();
      return paused.thenCompose(
          _ -> target == null ? toOwner() : to(target, redirection.kind() == Redirection.Kind.ASK));
    }
  }
}
