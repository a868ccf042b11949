package dev.heatsink.session;

import dev.heatsink.command.Spec;
import dev.heatsink.core.link.Address;
import dev.heatsink.core.link.Loop;
import dev.heatsink.core.resp.CommandParser;
import dev.heatsink.core.resp.Inbox;
import dev.heatsink.heat.Caller;
import dev.heatsink.heat.Heat;
import dev.heatsink.heat.Sdk;
import dev.heatsink.server.Connection;

/** Tells {@link Heat} of one connection's sampled requests: who sent each, and how long it took. */
final class Sampler {
  private final Loop loop;
  private final Heat heat;
  private final Inbox inbox;
  private final Address remote;
  private final Login login;
  private final CommandParser parser = new CommandParser();
  private final Arrivals arrivals = new Arrivals();

  Sampler(Loop loop, Heat heat, Connection connection, Login login) {
    this.loop = loop;
    this.heat = heat;
    this.inbox = connection.inbox();
    this.remote = connection.remoteAddress();
    this.login = login;
  }

  void onArrival() {
    arrivals.add(inbox.end() - inbox.size(), inbox.end(), loop.now());
  }

  /** Records the request at {@code start}, which has just been answered. */
  void record(long start, Spec spec, int replyBytes, int weight) {
    long arrivedAt = arrivals.timeOf(start + parser.parse(inbox, start));
    heat.record(parser.command(), spec, replyBytes, weight, caller(), loop.peek() - arrivedAt);
    parser.reset();
  }

  /** Notes that the client is an SDK instance that has this version of the directory. */
  void noteDirectoryVersion(long version) {
    heat.noteSdk(this, new Sdk(caller(), remote.port(), version));
  }

  void onClosed() {
    heat.forgetSdk(this);
  }

  private Caller caller() {
    return Caller.of(login.identity(), login.name(), remote.host());
  }
}
