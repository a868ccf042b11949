package dev.heatsink.origin;

import dev.heatsink.core.link.Address;
import dev.heatsink.core.link.Dialer;
import dev.heatsink.core.link.Handshake;
import dev.heatsink.core.link.Identity;
import dev.heatsink.core.link.Link;
import dev.heatsink.core.link.LinkException;
import dev.heatsink.core.resp.Reply;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A link that follows the directory from primary to primary. It is not the monitor's, since a pause
 * of writes would then make the node look unready. The admin loop owns it.
 */
public final class DirectoryLink implements Housekeeping {
  private final Dialer dialer;
  private final Atlas atlas;
  private final Identity identity;
  private @Nullable Address address;
  private CompletableFuture<Link> link = CompletableFuture.failedFuture(nowhere());

  public DirectoryLink(Dialer dialer, Atlas atlas, OriginUri uri) {
    this.dialer = dialer;
    this.atlas = atlas;
    identity = new Identity(uri.credentials(), 0, true);
  }

  @Override
  public CompletableFuture<Reply> ask(byte[] command) {
    Address owner = atlas.layout().owner(DIRECTORY_SLOT);
    if (owner == null) {
      return CompletableFuture.failedFuture(nowhere());
    }
    return linkTo(owner).thenCompose(open -> open.ask(command)).thenApply(this::note);
  }

  @SuppressWarnings("FutureReturnValueIgnored")
  private CompletableFuture<Link> linkTo(Address owner) {
    boolean over = link.isCompletedExceptionally() || (link.isDone() && !link.join().isOpen());
    if (over || !owner.equals(address)) {
      link.thenAccept(old -> old.close("the directory has moved"));
      address = owner;
      link = dialer.dial(owner, identity).thenApply(Handshake::link);
    }
    return link;
  }

  private Reply note(Reply reply) {
    if (!reply.isError("NOSCRIPT")) {
      atlas.setHasDirectory(!reply.isError());
    }
    return reply;
  }

  private static LinkException nowhere() {
    return LinkException.unreachable("no primary is known for the directory");
  }
}
