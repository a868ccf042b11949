package dev.heatsink.session;

import dev.heatsink.command.Spec;
import dev.heatsink.core.resp.Command;
import dev.heatsink.core.resp.Reply;
import dev.heatsink.salt.Add;
import dev.heatsink.salt.Adder;
import dev.heatsink.session.Requests.Request;

/**
 * Takes the SDK's adds for salted keys past the dispatcher, to the {@link Adder}. Only one of the
 * two has requests in flight at a time, which keeps the replies in order.
 */
final class SaltedAdds {
  private final Sessions shared;
  private final Client client;
  private final Login login;
  private final Customs customs;
  private final Requests requests;
  private boolean resuming;

  SaltedAdds(Sessions shared, Client client, Login login, Customs customs) {
    this.shared = shared;
    this.client = client;
    this.login = login;
    this.customs = customs;
    requests = new Requests(client, customs);
  }

  /** Increments commute with the sub-keys. A first TTL does not: it needs a fold. */
  boolean concern(Command command, Spec spec) {
    return login.sendsAdds()
        && login.identity().database() == 0
        && !customs.isAbroad()
        && (Add.isIncrement(spec)
            || (spec.name().equals("pexpire")
                && command.is(3, "nx")
                && !shared.adder().isSaltedForEver(command.text(1))));
  }

  int inFlight() {
    return requests.size();
  }

  void advance() {
    requests.answerEarlyOnes();
  }

  long neededFrom(long otherwise) {
    return requests.oldestStart(otherwise);
  }

  /** As {@link Dispatcher#submit}, for a command that concerns it. */
  boolean submit(Dispatcher dispatcher, Command command, Spec spec, long start, int window) {
    Adder adder = shared.adder();
    // Around a change of rights, every add meets the origin's own check.
    Add add = shared.pause().covers(shared.loop().now()) ? null : adder.fitting(command, spec);
    if (add != null && (dispatcher.inFlight() > 0 || requests.size() >= window)) {
      return false;
    }
    if (add != null && dispatcher.isPlain()) {
      Request request = requests.add(start, spec, false);
      adder.send(add, login.identity(), reply -> answer(request, reply));
      return true;
    }
    if (requests.size() > 0) {
      return false;
    }
    boolean taken = dispatcher.submit(command, spec, start, window);
    if (taken) {
      adder.count(command, spec);
    }
    return taken;
  }

  // The client is resumed once for all the replies of a batch.
  private void answer(Request request, Reply reply) {
    request.accept(reply);
    if (!resuming) {
      resuming = true;
      shared.loop().executor().execute(this::resume);
    }
  }

  private void resume() {
    resuming = false;
    shared.loop().tick();
    client.resume();
  }
}
