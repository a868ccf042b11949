package dev.heatsink.session;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.heatsink.command.Route;
import dev.heatsink.command.Spec;
import dev.heatsink.core.resp.Command;
import dev.heatsink.core.resp.Reply;
import dev.heatsink.core.route.HashSlot;
import dev.heatsink.limit.Admission;
import dev.heatsink.origin.Housekeeping;
import dev.heatsink.rules.Warden;
import dev.heatsink.rules.Warden.Verdict;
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
  private static final Reply UNVOUCHED =
      Reply.error(
          "ERR Heatsink has lost a link or a primary since the last write, and cannot tell where that is");
  private static final Reply OK = Reply.status("OK");

  private final Sessions shared;
  private final Session client;
  private final Login login;
  private final Salting salting;
  private final Admission admission;
  private final @Nullable Supplier<ClusterView> ring;
  private final RingBoard board;
  private final Warden warden;

  private long wroteAt = Long.MAX_VALUE;
  private long knockedFor = -1;
  private boolean loggingIn;

  // Of the request at hand.
  private int someKey;
  private boolean reserved;

  Gate(Sessions shared, Session client, Login login, Salting salting, Admission admission) {
    this.admission = admission;
    this.shared = shared;
    this.client = client;
    this.login = login;
    this.salting = salting;
    this.ring = shared.ring();
    this.board = shared.board();
    this.warden = shared.warden();
  }

  /** As {@link Dispatcher#submit}. */
  boolean submit(Dispatcher dispatcher, Command command, Spec spec, long start, int window) {
    someKey = 0;
    reserved = false;
    spec.forEachKey(command, this);
    if (reserved) {
      return inFlight(dispatcher) == 0 && dispatcher.refuse(REFUSAL, spec, start);
    }
    Route route = spec.route();
    if ((route == Route.QUIT || route == Route.HANG_UP) && !dispatcher.isTunnel()) {
      return inFlight(dispatcher) == 0 && quit(route);
    }
    if (route == Route.WAIT
        && shared.realms().stream().anyMatch(origins -> wroteAt < origins.upsetAt())) {
      return inFlight(dispatcher) == 0 && dispatcher.refuse(UNVOUCHED, spec, start);
    }
    if (route == Route.KEEP && command.is(0, SdkCommand.NAME) && !dispatcher.isTunnel()) {
      return inFlight(dispatcher) == 0
          && knowsAdmission(start)
          && answerSdk(dispatcher, command, spec, start);
    }
    Reply own = ring == null ? null : ringReply(ring.get(), command, spec);
    if (own != null && (inFlight(dispatcher) > 0 || !knowsAdmission(start))) {
      return false;
    }
    // Any node can serve any key, so a transaction or a subscriber is never sent away.
    if (own != null && login.isAdmitted() && dispatcher.isPlain()) {
      client.answer(start, spec, own);
      return true;
    }
    if (!login.isAdmitted()
        && route != Route.LOGIN
        && (shared.salts().view().size() > 0 || admission.isJudging())
        && !knowsAdmission(start)) {
      return false; // a stranger must not be able to have keys folded, nor a client escape a limit
    }
    if (loggingIn && admission.isJudging() && inFlight(dispatcher) > 0) {
      return false;
    }
    if (!admission.admits(command, spec, start)) {
      Reply refusal = inFlight(dispatcher) == 0 ? admission.refusal() : null;
      return refusal != null && dispatcher.refuse(refusal, spec, start);
    }
    loggingIn = route == Route.LOGIN;
    return warden.isCarefree()
        ? pass(dispatcher, command, spec, start, window)
        : submitByRules(dispatcher, command, spec, start, window);
  }

  private boolean pass(Dispatcher dispatcher, Command command, Spec spec, long start, int window) {
    if (spec.writes() || spec.route() == Route.TRANSACTION) {
      wroteAt = shared.loop().now();
    }
    return salting.submit(dispatcher, command, spec, start, window);
  }

  private boolean submitByRules(
      Dispatcher dispatcher, Command command, Spec spec, long start, int window) {
    Customs customs = client.customs();
    Verdict verdict = customs.judge(command, spec);
    if (verdict == Verdict.REFUSE) {
      Reply refusal = customs.refusal();
      boolean answered = inFlight(dispatcher) == 0 && dispatcher.refuse(refusal, spec, start);
      if (answered && spec.route().changesConnection()) {
        client.close(); // its next commands count on this one
      }
      return answered;
    }
    boolean taken = verdict == Verdict.GO && pass(dispatcher, command, spec, start, window);
    if (taken) {
      customs.follow(command, spec);
    }
    return taken;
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

  /** No reply of the origin's will admit a client whose request the node answers, so it asks. */
  private boolean knowsAdmission(long start) {
    if (login.isAdmitted() || knockedFor == start) {
      return true;
    }
    knockedFor = start;
    return client.knock();
  }

  private int inFlight(Dispatcher dispatcher) {
    return dispatcher.inFlight() + salting.inFlight();
  }

  private boolean answerSdk(Dispatcher dispatcher, Command command, Spec spec, long start) {
    if (!dispatcher.isPlain()) {
      return dispatcher.refuse(SdkCommand.OUT_OF_PLACE, spec, start);
    }
    client.answer(start, spec, SdkCommand.answer(command, login, board, client.sampler()));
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
