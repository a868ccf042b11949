package dev.heatsink.session;

import dev.heatsink.command.Route;
import dev.heatsink.command.Spec;
import dev.heatsink.core.link.Identity;
import dev.heatsink.core.resp.Command;
import dev.heatsink.core.resp.Inbox;
import dev.heatsink.core.resp.Reply;
import dev.heatsink.session.Requests.Request;

/**
 * Makes a Redis Cluster, or several origins, look like one server to one client. Everyday commands
 * are pipelined to their slots' primaries, each by its {@link Leg}. Any other goes <em>alone</em>:
 * after all before it are answered, and before any behind it.
 */
final class Router implements Dispatcher {
  private final Sessions shared;
  private final Client client;
  private final Login login;
  private final Requests requests;
  private final KeySlots keys;
  private final Legs legs;
  private final Detours detours;
  private final Broadcast broadcast;
  private final SlotTransaction transaction;
  private final Subscriptions subscriptions;

  /** False if the last request is an EXEC, in which nothing blocks. */
  private boolean mayBeBlocked;

  Router(Sessions shared, Client client, Login login, Inbox inbox, Customs customs) {
    this.shared = shared;
    this.client = client;
    this.login = login;
    requests = new Requests(client, customs);
    keys = new KeySlots(shared, login);
    legs = new Legs(shared, client, login, inbox);
    detours = new Detours(shared, client, legs);
    broadcast = new Broadcast(shared, legs, login);
    transaction = new SlotTransaction(shared, client, login, legs, detours);
    subscriptions = new Subscriptions(shared, client, login);
  }

  @Override
  public boolean submit(Command command, Spec spec, long start, int window) {
    boolean idle = requests.size() == 0;
    if (legs.isOutdated() && idle) {
      legs.update();
    }
    if (requests.size() >= window
        || requests.isSealed()
        || !detours.isEmpty()
        || legs.isOutdated()) {
      return false;
    }
    keys.read(command, spec);
    mayBeBlocked = spec.route() != Route.TRANSACTION;
    if (mayBePipelined(spec)) {
      // Nothing follows a command that may have to wait for a migration, as it would overtake.
      sendToOwners(command, requests.add(start, spec, keys.mayBeDivided()));
    } else if (idle) {
      sendAlone(command, requests.add(start, spec, true));
    } else {
      return false;
    }
    legs.advance();
    return true;
  }

  private boolean mayBePipelined(Spec spec) {
    if (!login.isAdmitted() || transaction.isQueueing() || subscriptions.excludeCommands()) {
      return false;
    }
    return switch (spec.route()) {
      case COPYABLE, GATHER, READ, WRITE -> true;
      case READ_ANY, WRITE_ANY, BORROW, KEEP -> keys.first() != KeySlots.NONE;
      default -> false;
    };
  }

  private void sendToOwners(Command command, Request request) {
    if (keys.areSeveral() && Scatter.canSplit(request.spec, keys)) {
      Scatter.send(command, keys, request, detours);
    } else if (keys.areInSeveralRealms()) {
      request.accept(Errors.apart(keys.first(), keys.other(), shared.warden()));
    } else {
      detours.send(keys.first(), request.call(), request);
    }
  }

  private void sendAlone(Command command, Request request) {
    Spec spec = request.spec;
    Route route = spec.route();
    transaction.followRules();
    boolean reset = spec.name().equals("reset");
    if (reset
        || (route == Route.LOGIN
            && !transaction.isQueueing()
            && !subscriptions.excludeCommands())) {
      logIn(request);
    } else if (!login.isAdmitted()) {
      knock(request);
    } else if (transaction.isQueueing()) {
      transaction.take(command, keys, request);
    } else if (Subscriptions.concern(spec)) {
      subscriptions.take(command, spec, request);
    } else if (subscriptions.excludeCommands()) {
      request.accept(Subscriptions.replyInstead(command, spec));
    } else if (route == Route.TRANSACTION) {
      transaction.take(command, keys, request);
    } else if (route == Route.TUNNEL) {
      request.accept(Errors.unsupported("CLIENT TRACKING, MONITOR or other modes of a connection"));
    } else if (spec.name().matches("client\\|(kill|unblock)")) {
      request.accept(Errors.unsupported("commands on other connections"));
    } else if (spec.name().matches("cluster|asking|readonly|readwrite")) {
      request.accept(Errors.NO_CLUSTER);
    } else if (!broadcast.send(command, request)) {
      sendToOwners(command, request);
    }
  }

  /** One primary judges a login. The others learn of it when their links are made anew. */
  private void logIn(Request request) {
    Identity before = login.identity();
    Leg judge = legs.toOwner(KeySlots.NONE);
    judge.send(
        request.call(),
        reply -> {
          if (!login.isAdmitted() && !reply.isError()) { // RESET
            transaction.end(reply);
            subscriptions.clear();
          }
          if (!login.identity().equals(before)) {
            legs.inUse().stream().filter(leg -> leg != judge).forEach(Leg::reset);
          }
          if (!login.identity().credentials().equals(before.credentials())) {
            subscriptions.followLogin();
          }
          request.acceptOrHangUp(reply);
          if (judge.lanes.isTunnel()) { // a HELLO has half run
            client.close();
          }
        });
  }

  /** Finds out whether a client needs a password, before its request is split up or queued. */
  private void knock(Request request) {
    legs.toOwner(KeySlots.NONE)
        .send(
            Call.of(shared, request.start, "ping"),
            reply -> {
              if (!reply.isError() || reply.isError("NOPERM")) {
                login.admit();
                requests.takeBack();
              } else if (request.spec.route().changesConnection()) {
                request.acceptOrHangUp(reply);
              } else {
                request.accept(reply);
              }
            });
  }

  @Override
  public boolean refuse(Reply error, Spec spec, long start) {
    client.answer(start, spec, transaction.doom(error));
    return true;
  }

  @Override
  public boolean fitsOrigin() {
    return shared.needsRouter();
  }

  @Override
  public void onArrival() {
    legs.onArrival();
  }

  @Override
  public void catchUp() {
    legs.inUse().forEach(leg -> leg.lanes.catchUp());
  }

  @Override
  public void advance() {
    requests.answerEarlyOnes();
    legs.advance();
  }

  @Override
  public boolean isPlain() {
    return !transaction.isOpen() && !subscriptions.any();
  }

  @Override
  public boolean isInTransaction() {
    return transaction.isOpen();
  }

  @Override
  public int inFlight() {
    return requests.size();
  }

  @Override
  public long neededFrom(long cursor) {
    return transaction.neededFrom(requests.oldestStart(cursor));
  }

  @Override
  public void rest(boolean clientBackedUp) {
    legs.rest();
    subscriptions.setClientBackedUp(clientBackedUp);
  }

  @Override
  public boolean endInput() {
    if (mayBeBlocked && requests.isSealed()) {
      legs.inUse().forEach(leg -> leg.lanes.endInput());
    }
    return requests.size() == 0;
  }

  @Override
  public void endInputEarly() {
    legs.inUse().forEach(leg -> leg.lanes.endInputEarly());
  }

  @Override
  public void abandon() {
    requests.abandon();
    legs.abandon();
    subscriptions.abandon();
  }
}
