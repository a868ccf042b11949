package dev.heatsink.session;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.heatsink.command.Route;
import dev.heatsink.command.Spec;
import dev.heatsink.core.resp.Command;
import dev.heatsink.core.resp.Reply;
import dev.heatsink.core.route.HashSlot;
import dev.heatsink.origin.Housekeeping;
import dev.heatsink.tier.ClusterView;
import dev.heatsink.tier.RingBoard;
import java.util.Arrays;
import java.util.function.ObjIntConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Stops the requests that the node answers itself: those that name its own keys, QUIT, HEATSINK,
 * and on the cluster port those that concern the ring. Such a request waits until all before it are
 * answered.
 */
final class Gate implements ObjIntConsumer<Command> {
  private static final byte[] RESERVED = Housekeeping.RESERVED.getBytes(US_ASCII);
  private static final Reply REFUSAL =
      Reply.error("NOPERM Heatsink reserves the keys that begin with " + Housekeeping.RESERVED);
  private static final Reply OK = Reply.status("OK");

  private final Client client;
  private final Login login;
  private final @Nullable Supplier<ClusterView> ring;
  private final RingBoard board;

  // Of the request at hand.
  private int someKey;
  private boolean reserved;

  Gate(Client client, Login login, @Nullable Supplier<ClusterView> ring, RingBoard board) {
    this.client = client;
    this.login = login;
    this.ring = ring;
    this.board = board;
  }

  /** As {@link Dispatcher#submit}. */
  boolean submit(Dispatcher dispatcher, Command command, Spec spec, long start, int window) {
    someKey = 0;
    reserved = false;
    spec.forEachKey(command, this);
    if (reserved) {
      return dispatcher.inFlight() == 0 && dispatcher.refuse(REFUSAL, spec, start);
    }
    Route route = spec.route();
    if ((route == Route.QUIT || route == Route.HANG_UP) && !dispatcher.isTunnel()) {
      return dispatcher.inFlight() == 0 && quit(route);
    }
    if (route == Route.KEEP && command.is(0, SdkCommand.NAME) && !dispatcher.isTunnel()) {
      return dispatcher.inFlight() == 0 && answerSdk(dispatcher, command, spec, start);
    }
    Reply own = ring == null ? null : ringReply(ring.get(), command, spec);
    if (own != null && dispatcher.inFlight() > 0) {
      return false;
    }
    // Any node can serve any key, so a transaction or a subscriber is never sent away.
    if (own != null && login.isAdmitted() && dispatcher.isPlain()) {
      client.answer(start, spec, own);
      return true;
    }
    return dispatcher.submit(command, spec, start, window);
  }

  @Override
  public void accept(Command command, int key) {
    byte[] data = command.data();
    int from = command.from(key);
    someKey = key;
    reserved |=
        command.length(key) >= RESERVED.length
            && data[from + RESERVED.length - 1] == ':'
            && Arrays.equals(data, from, from + RESERVED.length, RESERVED, 0, RESERVED.length);
  }

  private @Nullable Reply ringReply(ClusterView view, Command command, Spec spec) {
    if (someKey > 0) {
      return view.redirect(HashSlot.of(command, someKey));
    }
    return switch (spec.name()) {
      case "cluster" -> view.answer(command, client.speaksResp3());
      case "readonly", "readwrite", "asking" -> command.count() == 1 ? OK : null;
      default -> null;
    };
  }

  private boolean answerSdk(Dispatcher dispatcher, Command command, Spec spec, long start) {
    if (!dispatcher.isPlain()) {
      return dispatcher.refuse(SdkCommand.OUT_OF_PLACE, spec, start);
    }
    client.answer(start, spec, SdkCommand.answer(command, login, board));
    return true;
  }

  private boolean quit(Route route) {
    if (route == Route.QUIT) {
      OK.writeTo(client.out());
    }
    client.close();
    return true;
  }
}
