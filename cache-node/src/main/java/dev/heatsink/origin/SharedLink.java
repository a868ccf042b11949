package dev.heatsink.origin;

import dev.heatsink.core.combine.Combiner;
import dev.heatsink.core.copy.Copies;
import dev.heatsink.core.copy.Copies.Tracking;
import dev.heatsink.core.link.Handshake;
import dev.heatsink.core.link.Link;
import dev.heatsink.core.link.LinkException;
import dev.heatsink.core.link.Loop;
import dev.heatsink.core.resp.Reply;
import dev.heatsink.core.resp.Resp;
import java.util.concurrent.CompletableFuture;

/**
 * The link that a loop's clients of one user and database share, with what lives and dies there.
 */
public record SharedLink(Link link, Copies copies, Combiner combiner) {
  private static final byte[] TRACK = Resp.command("CLIENT", "TRACKING", "ON", "OPTIN");

  public static SharedLink of(Loop loop, Link link, Tracking tracking, Copies.Policy policy) {
    return new SharedLink(link, new Copies(loop, link, tracking, policy), new Combiner(loop, link));
  }

  /** Turns tracking on. A user who may not track still gets a link, but no copies. */
  static CompletableFuture<SharedLink> open(
      Loop loop, Handshake handshake, String user, Copies.Policy policy) {
    Link link = handshake.link();
    return link.ask(TRACK)
        .thenApply(reply -> {
          if (reply.isError("BUSY")) { // says nothing about the user, so try again later
            link.close("it is busy");
            throw new LinkException(reply);
          }
          Tracking tracking = tracking(handshake, reply);
          loop.counters().noteTracking(user, tracking != Tracking.REFUSED);
          SharedLink shared = of(loop, link, tracking, policy);
          shared.copies.chargeTo(user);
          if (handshake.isCluster()) {
            shared.copies.distrustAbsence();
          }
          return shared;
        });
  }

  // Before 7.0 an announcement could land in the middle of a reply.
  private static Tracking tracking(Handshake handshake, Reply reply) {
    if (reply.isError() || !handshake.isAtLeast(7, 0)) {
      return Tracking.REFUSED;
    }
    return handshake.mayExpireFields() ? Tracking.KEYS_AND_FIELDS : Tracking.KEYS;
  }
}
