package dev.heatsink.session;

import dev.heatsink.command.Route;
import dev.heatsink.command.Spec;
import dev.heatsink.core.link.Futures;
import dev.heatsink.core.link.Loop;
import dev.heatsink.core.resp.Command;
import dev.heatsink.core.resp.Key;
import dev.heatsink.core.resp.Reply;
import dev.heatsink.origin.NamedOrigin;
import dev.heatsink.rules.Warden;
import dev.heatsink.salt.Add;
import dev.heatsink.salt.SaltException;
import dev.heatsink.salt.Salts;
import dev.heatsink.salt.Settler;
import dev.heatsink.salt.Settler.Need;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Stands ahead of a client's dispatcher, and holds a command that names a salted key until the key
 * is settled or, for a write, folded. That serves for all requests that had arrived by then.
 */
final class Salting {
  private static final Set<String> FLUSHES = Set.of("flushall", "flushdb", "swapdb");
  private static final long NO_TRANSACTION = Long.MAX_VALUE;

  private final Loop loop;
  private final Salts salts;
  private final Settler settler;
  private final Warden warden;
  private final Client client;
  private final Login login;
  private final SaltedAdds adds;
  private final Vetting vetting;
  private final Key probe = Key.probe();

  // What has been tried for the requests that start before triedUntil.
  private final Set<Need> met = new HashSet<>();
  private @Nullable Reply failure;
  private long triedUntil;

  private boolean waiting;
  private boolean queueing;

  /** Whether the last request may take any time. What is behind it begins only when it is over. */
  private boolean blocked;

  /** A transaction's keys are folded as it names them. Until then, none can be salted again. */
  private long transactionSafeUntil = NO_TRANSACTION;

  Salting(Sessions shared, Client client, Login login, Customs customs) {
    loop = shared.loop();
    salts = shared.salts();
    settler = shared.settler();
    this.client = client;
    this.login = login;
    adds = new SaltedAdds(shared, client, login, customs);
    warden = shared.warden();
    vetting = new Vetting(shared, client, login);
  }

  /** Returns how many salted adds are in flight. */
  int inFlight() {
    return adds.inFlight();
  }

  void advance() {
    adds.advance();
  }

  long neededFrom(long otherwise) {
    return adds.neededFrom(otherwise);
  }

  /** As {@link Dispatcher#submit}. */
  boolean submit(Dispatcher dispatcher, Command command, Spec spec, long start, int window) {
    Salts.View view = salts.view();
    boolean carefree =
        view.isClear(loop.now())
            && !waiting
            && !blocked
            && !login.sendsAdds()
            && transactionSafeUntil == NO_TRANSACTION
            && spec.isShared();
    return carefree
        ? dispatcher.submit(command, spec, start, window)
        : submitWithCare(dispatcher, view, command, spec, start, window);
  }

  private boolean submitWithCare(
      Dispatcher dispatcher, Salts.View view, Command command, Spec spec, long start, int window) {
    if (waiting || (blocked && dispatcher.inFlight() > 0)) {
      return false;
    }
    if (blocked) {
      blocked = false;
      triedUntil = 0;
    }
    if (transactionSafeUntil != NO_TRANSACTION
        && dispatcher.inFlight() == 0
        && dispatcher.isPlain()) {
      followTransaction("reset", view); // the origin has refused to begin it
    }
    if (transactionSafeUntil == NO_TRANSACTION && adds.concern(command, spec)) {
      triedUntil = 0;
      return adds.submit(dispatcher, command, spec, start, window);
    }
    if (adds.inFlight() > 0) {
      return false;
    }
    if (start >= triedUntil) {
      met.clear();
      failure = null;
    }
    List<Need> needs = needsOf(view, command, spec);
    if (vetting.concerns(dispatcher, command, spec, needs)) {
      Reply verdict = vetting.verdict(dispatcher, command, spec, needs, start);
      if (verdict == null || verdict.isError()) {
        return verdict != null && dispatcher.refuse(verdict, spec, start);
      }
    }
    if (needs.isEmpty()) {
      boolean taken = dispatcher.submit(command, spec, start, window);
      if (taken) {
        followTransaction(spec.name(), view);
        blocked =
            (spec.route() == Route.BLOCKING || spec.route() == Route.WAIT)
                && transactionSafeUntil == NO_TRANSACTION;
      }
      return taken;
    }
    if (spec.name().equals("exec") && dispatcher.inFlight() > 0 && view.size() > 0) {
      return false; // until it is known to end a transaction
    }
    if (failure != null) {
      return dispatcher.inFlight() == 0 && fail(dispatcher, failure, spec, start);
    }
    triedUntil = start >= triedUntil ? client.received() : triedUntil;
    await(needs, dispatcher);
    return false;
  }

  private List<Need> needsOf(Salts.View view, Command command, Spec spec) {
    long now = loop.now();
    if (view.isClear(now) || !login.isAdmitted()) {
      return List.of();
    }
    List<Need> needs = new ArrayList<>();
    if ((spec.name().equals("exec") && now >= transactionSafeUntil)
        || FLUSHES.contains(spec.name())) {
      needs.add(Need.FOLD_ALL);
    }
    // An increment leaves the salt's record true, and needs only the whole value.
    boolean folding =
        transactionSafeUntil != NO_TRANSACTION
            || spec.route() == Route.TRANSACTION
            || (spec.writes() && !Add.isIncrement(spec));
    spec.forEachKey(
        command,
        (_, key) -> {
          if (view.mayBeSalted(probe.pointAt(command, key), now)
              && warden.map().find(command, key).origin().equals(NamedOrigin.DEFAULT)) {
            needs.add(new Need(command.text(key), folding));
          }
        });
    probe.release();
    needs.removeAll(met);
    return List.copyOf(needs);
  }

  @SuppressWarnings("FutureReturnValueIgnored")
  private void await(List<Need> needs, Dispatcher dispatcher) {
    waiting = true;
    Futures.allOf(needs.stream().map(settler::meet))
        .whenComplete((_, thrown) -> {
          waiting = false;
          if (thrown == null) {
            met.addAll(needs);
            dispatcher.catchUp();
          } else {
            failure = SaltException.refusalFor(thrown);
          }
          client.resume();
        });
  }

  private boolean fail(Dispatcher dispatcher, Reply error, Spec spec, long start) {
    boolean answered = dispatcher.refuse(error, spec, start);
    if (answered && spec.route().changesConnection()) {
      client.close();
    }
    return answered;
  }

  // It goes by requests rather than replies, and so can err only towards care.
  private void followTransaction(String command, Salts.View view) {
    boolean ends =
        switch (command) {
          case "exec", "discard" -> queueing;
          case "unwatch" -> !queueing;
          case "reset" -> true;
          default -> false;
        };
    if (ends) {
      queueing = false;
      transactionSafeUntil = NO_TRANSACTION;
    } else if (command.equals("multi") || command.equals("watch")) {
      queueing |= command.equals("multi");
      transactionSafeUntil = Math.min(transactionSafeUntil, view.validUntil());
    }
  }
}
