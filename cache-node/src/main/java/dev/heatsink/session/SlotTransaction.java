package dev.heatsink.session;

import dev.heatsink.command.Route;
import dev.heatsink.command.Spec;
import dev.heatsink.core.resp.Command;
import dev.heatsink.core.resp.Reply;
import dev.heatsink.session.Requests.Request;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A client's transaction on a cluster. MULTI does not say which primary it is for, so the node
 * queues the commands itself and sends them at EXEC. WATCH goes to its primary at once.
 */
final class SlotTransaction {
  private static final Reply OK = Reply.status("OK");
  private static final Reply QUEUED = Reply.status("QUEUED");
  private static final Reply ABORTED =
      Reply.error("EXECABORT Transaction discarded because of previous errors.");

  private final Sessions shared;
  private final Client client;
  private final Login login;
  private final Legs legs;
  private final Detours detours;

  /** Null outside MULTI. */
  private @Nullable List<Call> queued;

  private int slot = KeySlots.NONE;
  private boolean doomed;
  private @Nullable Leg watched;
  private boolean watchBroken;

  /** How many times keys had changed their origin when the slot was found. */
  private long flips;

  SlotTransaction(Sessions shared, Client client, Login login, Legs legs, Detours detours) {
    this.shared = shared;
    this.client = client;
    this.login = login;
    this.legs = legs;
    this.detours = detours;
  }

  boolean isQueueing() {
    return queued != null;
  }

  boolean isOpen() {
    return queued != null || watched != null;
  }

  /** Queued commands stay in the client's inbox, whose limits thus apply to them. */
  long neededFrom(long otherwise) {
    return queued == null || queued.isEmpty() ? otherwise : queued.getFirst().start();
  }

  /** Finds the slot anew if keys have changed their origin. A WATCH cannot follow them. */
  void followRules() {
    long latest = shared.warden().map().rules().flips();
    if (latest != flips && isOpen()) {
      watchBroken |= watched != null;
      slot = KeySlots.NONE;
      KeySlots keys = new KeySlots(shared, login);
      for (Call call : queued == null ? List.<Call>of() : queued) {
        keys.read(legs.parse(call), call.spec());
        doomed |= !claim(keys);
      }
    }
    flips = latest;
  }

  /** Takes a command of transactions, or any command in MULTI. No other may be in flight. */
  void take(Command command, KeySlots keys, Request request) {
    Spec spec = request.spec;
    if (!spec.fitsArity(command)) {
      request.accept(doom(Errors.arity(spec)));
      return;
    }
    List<Call> calls = queued;
    switch (spec.name()) {
      case "multi" ->
          request.accept(calls == null ? begin() : misuse("MULTI calls can not be nested"));
      case "discard" -> request.accept(calls == null ? misuse("DISCARD without MULTI") : end(OK));
      case "exec" -> exec(request);
      case "watch" -> watch(keys, request);
      default -> {
        if (calls == null) {
          unwatch(request);
        } else if (spec.isDescribed()) {
          request.accept(queue(command, keys, request.call(), calls));
        } else {
          queueIfKnown(command.text(0), queue(command, keys, request.call(), calls), request);
        }
      }
    }
  }

  /** Notes that a command was refused, and returns the error. */
  Reply doom(Reply error) {
    doomed = queued != null;
    return error;
  }

  /** Forgets the transaction and its WATCH, and returns {@code reply}. */
  Reply end(Reply reply) {
    if (watched != null) {
      watched.reset();
    }
    forget();
    return reply;
  }

  private void forget() {
    queued = null;
    slot = KeySlots.NONE;
    doomed = false;
    watchBroken = false;
    if (watched != null) {
      watched.watching = false;
      watched = null;
    }
  }

  private Reply begin() {
    queued = new ArrayList<>();
    slot = watched == null ? KeySlots.NONE : slot; // a WATCH that failed has no claim
    return OK;
  }

  private Reply queue(Command command, KeySlots keys, Call call, List<Call> calls) {
    Route route = call.spec().route();
    if (route == Route.LOGIN || route == Route.TUNNEL || Broadcast.concerns(command, call.spec())) {
      return doom(Errors.unsupported("'" + call.spec().name() + "' in a transaction"));
    }
    if (!claim(keys)) {
      return doom(apart(keys));
    }
    calls.add(call);
    return QUEUED;
  }

  /** A command that the origin does not know can be sent at once, for its error. */
  private void queueIfKnown(String name, Reply queueing, Request request) {
    List<String> question = List.of("COMMAND", "INFO", name);
    detours.send(
        KeySlots.NONE,
        Call.of(shared.commands().listed("command"), request.start, question),
        info -> {
          if (info.elements().stream().anyMatch(Reply::isNil)) {
            detours.send(KeySlots.NONE, request.call(), error -> request.accept(doom(error)));
          } else {
            request.accept(queueing);
          }
        });
  }

  private boolean claim(KeySlots keys) {
    if (keys.areSeveral()) {
      return false;
    }
    slot = slot == KeySlots.NONE ? keys.first() : slot;
    return keys.first() == KeySlots.NONE || keys.first() == slot;
  }

  private Reply apart(KeySlots keys) {
    return Errors.apart(keys.areSeveral() ? keys.other() : slot, keys.first(), shared.warden());
  }

  private void watch(KeySlots keys, Request request) {
    slot = isOpen() ? slot : KeySlots.NONE;
    if (queued != null) {
      request.accept(misuse("WATCH inside MULTI is not allowed"));
    } else if (!claim(keys)) {
      request.accept(apart(keys));
    } else {
      detours.send(slot, new Watch(request.call()), request::acceptOrHangUp);
    }
  }

  private void unwatch(Request request) {
    Leg leg = watched;
    forget();
    if (leg == null) {
      request.accept(OK);
    } else {
      leg.send(request.call(), reply -> request.accept(leaving(leg, reply)));
    }
  }

  private void exec(Request request) {
    List<Call> calls = queued;
    Leg leg = watched;
    Reply overtaken = Reply.nil('*', client.speaksResp3());
    if (calls == null) {
      request.accept(misuse("EXEC without MULTI"));
    } else if (doomed || watchBroken || (leg != null && !leg.watching)) {
      request.accept(end(doomed ? ABORTED : overtaken));
    } else if (leg == null) {
      detours.send(slot, new Exec(calls, request.call()), reply -> request.accept(end(reply)));
    } else { // a WATCH cannot follow its slot, nor ask, so a redirection counts as a change
      new Exec(calls, request.call())
          .sendOn(
              leg,
              reply -> {
                boolean moved = leg.redirectionIn(reply, slot) != null;
                forget();
                request.accept(moved ? overtaken : reply);
              });
    }
  }

  /** An error may have left the link in its transaction. */
  private static Reply leaving(Leg leg, Reply reply) {
    if (reply.isError()) {
      leg.reset();
    }
    return reply;
  }

  private static Reply misuse(String what) {
    return Reply.error("ERR " + what);
  }

  /** A WATCH, which notes where it took hold. */
  private final class Watch implements Errand {
    private final Call call;

    Watch(Call call) {
      this.call = call;
    }

    @Override
    public boolean mayWrite() {
      return true;
    }

    @Override
    public long start() {
      return call.start();
    }

    @Override
    public void sendOn(Leg leg, Consumer<Reply> taker) {
      leg.send(call, reply -> taker.accept(noted(leg, reply)));
    }

    private Reply noted(Leg leg, Reply reply) {
      if (!reply.isError()) {
        watchBroken |= watched != null && !(watched == leg && leg.watching);
        if (watched != null && watched != leg) {
          watched.reset();
        }
        watched = leg;
        leg.watching = true;
      }
      return reply;
    }
  }

  /** The whole transaction. MULTI goes ahead: were it refused, the rest would run by itself. */
  private final class Exec implements Errand {
    private final List<Call> calls;
    private final Call exec;
    private @Nullable Reply refusal;

    Exec(List<Call> calls, Call exec) {
      this.calls = calls;
      this.exec = exec;
    }

    @Override
    public boolean mayWrite() {
      return true;
    }

    @Override
    public long start() {
      return exec.start();
    }

    @Override
    public void sendOn(Leg leg, Consumer<Reply> taker) {
      refusal = null;
      leg.send(
          Call.of(shared, start(), "multi"),
          multi -> {
            if (multi.isError()) {
              taker.accept(leaving(leg, abortedBy(multi)));
              return;
            }
            calls.forEach(call -> leg.send(call, this::noteRefusal));
            leg.send(exec, reply -> taker.accept(outcome(leg, reply)));
          });
    }

    private void noteRefusal(Reply queueing) {
      if (queueing.isError() && refusal == null) {
        refusal = queueing.copy();
      }
    }

    private Reply outcome(Leg leg, Reply reply) {
      Reply cause = refusal;
      if (cause == null || !reply.isError("EXECABORT")) {
        return reply;
      }
      boolean redirected = leg.redirectionIn(cause, slot) != null;
      return redirected ? cause : abortedBy(cause);
    }

    private Reply abortedBy(Reply cause) {
      return Reply.error("EXECABORT Transaction discarded because of: " + cause.text());
    }
  }
}
