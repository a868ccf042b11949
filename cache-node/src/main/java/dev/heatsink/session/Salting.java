package dev.heatsink.session;

import dev.heatsink.command.Route;
import dev.heatsink.command.Spec;
import dev.heatsink.core.link.Loop;
import dev.heatsink.core.resp.Command;
import dev.heatsink.core.resp.Key;
import dev.heatsink.core.resp.Reply;
import dev.heatsink.salt.Add;
import dev.heatsink.salt.Adder;
import dev.heatsink.salt.SaltException;
import dev.heatsink.salt.Salts;
import dev.heatsink.session.Requests.Request;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Stands ahead of a client's dispatcher. It takes the SDK's adds for salted keys aside, and holds any
 * other command that names such a key until that is settled or, for a write, folded.
 */
@SuppressWarnings("FutureReturnValueIgnored")
final class Salting {
  private static final Set<String> FLUSHES = Set.of("flushall", "flushdb", "swapdb");

  /** Writes that leave a salt's record true, and so need only the whole value. */
  private static final Set<String> INCREMENTS =
      Set.of("incr", "decr", "incrby", "decrby", "hincrby", "zincrby");

  private static final long NONE = Long.MAX_VALUE;

  /** What has been done for the requests that start before {@code clearedUntil}. */
  private record Need(String key, boolean folding) {}

  private final Sessions shared;
  private final Loop loop;
  private final Salts salts;
  private final Client client;
  private final Login login;
  private final Requests adds;
  private final Key probe = Key.probe();
  private final Set<Need> met = new HashSet<>();
  private long clearedUntil;
  private long clearedStart = -1;
  private boolean waiting;
  private @Nullable Reply failure;
  private long failedStart = -1;

  /** When a key that the open transaction has named could next be salted; else {@link #NONE}. */
  private long transactionSafeUntil = NONE;

  private boolean queueing;
  private boolean resuming;

  Salting(Sessions shared, Client client, Login login) {
    this.shared = shared;
    this.loop = shared.loop();
    this.salts = shared.salts();
    this.client = client;
    this.login = login;
    adds = new Requests(client);
  }

  /** Returns how many salted adds are in flight. While there are any, nothing else is. */
  int inFlight() {
    return adds.size();
  }

  long neededFrom(long otherwise) {
    return adds.oldestStart(otherwise);
  }

  /** As {@link Dispatcher#submit}. */
  boolean submit(Dispatcher dispatcher, Command command, Spec spec, long start, int window) {
    Salts.View view = salts.view();
    boolean concerned =
        waiting || start == failedStart || login.sendsAdds() || transactionSafeUntil != NONE || spec.route() == Route.TRANSACTION;
    return concerned || !view.isClear(loop.now())
        ? submitWithCare(dispatcher, view, command, spec, start, window)
        : dispatcher.submit(command, spec, start, window);
  }

  private boolean submitWithCare(
      Dispatcher dispatcher, Salts.View view, Command command, Spec spec, long start, int window) {
    if (waiting) {
      return false;
    }
    if (login.sendsAdds() && transactionSafeUntil == NONE && isPartOfAdding(command, spec)) {
      return submitAdd(dispatcher, command, spec, start, window);
    }
    if (adds.size() > 0) {
      return false;
    }
    if (start == failedStart && failure != null) {
      return dispatcher.inFlight() == 0 && fail(dispatcher, failure, spec, start);
    }
    if (start != clearedStart && !clear(dispatcher, view, command, spec, start)) {
      return false;
    }
    boolean taken = dispatcher.submit(command, spec, start, window);
    if (taken) {
      followTransaction(spec.name(), view);
    }
    return taken;
  }

  /** Increments commute with the sub-keys, and a TTL that is set under a salt folds it in time. */
  private boolean isPartOfAdding(Command command, Spec spec) {
    return login.identity().database() == 0
        && (INCREMENTS.contains(spec.name()) || (spec.name().equals("pexpire") && command.is(3, "nx")));
  }

  private boolean submitAdd(Dispatcher dispatcher, Command command, Spec spec, long start, int window) {
    Adder adder = shared.adder();
    boolean listed = command.count() > 1 && salts.view().size() > 0 && lists(command);
    boolean sample = Adder.isSample();
    Add add = listed || sample ? Add.in(command, spec) : null;
    boolean salted = listed && (add == null ? spec.name().equals("pexpire") && adder.expires(command.text(1)) : adder.isSalted(add));
    if (!salted) {
      boolean taken = adds.size() == 0 && dispatcher.submit(command, spec, start, window);
      if (taken && sample && add != null) {
        adder.count(add);
      }
      return taken;
    }
    if (dispatcher.inFlight() > 0 || adds.size() >= window) {
      return false;
    }
    if (!login.isAdmitted() || !dispatcher.isPlain()) {
      return dispatcher.submit(command, spec, start, window);
    }
    Request request = adds.add(start, spec, false);
    if (add == null) {
      request.accept(Reply.number(0));
    } else {
      adder.send(add, login.identity(), reply -> answer(request, reply));
    }
    return true;
  }

  private boolean lists(Command command) {
    boolean listed = salts.view().lists(probe.pointAt(command, 1));
    probe.release();
    return listed;
  }

  // One flush serves all the replies of a batch.
  private void answer(Request request, Reply reply) {
    request.accept(reply);
    if (!resuming) {
      resuming = true;
      loop.executor().execute(() -> {
        resuming = false;
        loop.tick();
        client.resume();
      });
    }
  }

  /** Returns whether a request may go now; if not, the work that it waits for has been started. */
  private boolean clear(Dispatcher dispatcher, Salts.View view, Command command, Spec spec, long start) {
    if (start >= clearedUntil) {
      met.clear();
    }
    long now = loop.now();
    String name = spec.name();
    if ((name.equals("exec") && now >= transactionSafeUntil) || (FLUSHES.contains(name) && !view.isClear(now))) {
      await(shared.settler().foldAll(), dispatcher, start, Set.of());
      return false;
    }
    boolean folding =
        transactionSafeUntil != NONE
            || spec.route() == Route.TRANSACTION
            || (spec.writes() && !INCREMENTS.contains(name));
    List<Need> needs = new ArrayList<>(0);
    spec.forEachKey(
        command,
        (same, key) -> {
          if (view.mayBeSalted(probe.pointAt(command, key), now)) {
            needs.add(new Need(command.text(key), folding));
          }
        });
    probe.release();
    needs.removeAll(met);
    if (needs.isEmpty()) {
      return true;
    }
    if (met.isEmpty()) {
      clearedUntil = client.received();
    }
    CompletableFuture<?>[] work =
        needs.stream().map(need -> shared.settler().prepare(need.key, need.folding)).toArray(CompletableFuture<?>[]::new);
    await(CompletableFuture.allOf(work), dispatcher, start, Set.copyOf(needs));
    return false;
  }

  private void await(CompletableFuture<?> work, Dispatcher dispatcher, long start, Set<Need> needs) {
    waiting = true;
    work.whenComplete(
        (done, thrown) -> {
          waiting = false;
          if (thrown == null) {
            met.addAll(needs);
            clearedStart = start;
            dispatcher.onArrival(); // no copy from before the settle may answer
          } else {
            failedStart = start;
            failure =
                Reply.error(
                    "ERR Heatsink cannot settle what may be a salted key ("
                        + SaltException.reasonOf(thrown)
                        + "); nothing was sent");
          }
          client.resume();
        });
  }

  private boolean fail(Dispatcher dispatcher, Reply error, Spec spec, long start) {
    boolean answered = dispatcher.refuse(error, spec, start);
    if (answered && spec.route() == Route.TRANSACTION) {
      client.close();
    }
    return answered;
  }

  // It goes by requests, not replies, and so may only err towards care.
  private void followTransaction(String command, Salts.View view) {
    switch (command) {
      case "multi", "watch" -> {
        queueing |= command.equals("multi");
        transactionSafeUntil = Math.min(transactionSafeUntil, view.validUntil());
      }
      case "unwatch" -> transactionSafeUntil = queueing ? transactionSafeUntil : NONE;
      case "exec", "discard", "reset" -> {
        transactionSafeUntil = queueing || command.equals("reset") ? NONE : transactionSafeUntil;
        queueing = false;
      }
      default -> {}
    }
  }
}
