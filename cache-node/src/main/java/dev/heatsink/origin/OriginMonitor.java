package dev.heatsink.origin;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.heatsink.command.CommandTable;
import dev.heatsink.core.link.Address;
import dev.heatsink.core.link.Dialer;
import dev.heatsink.core.link.Identity;
import dev.heatsink.core.link.Link;
import dev.heatsink.core.link.LinkException;
import dev.heatsink.core.link.Loop;
import dev.heatsink.core.resp.Reply;
import dev.heatsink.core.resp.Resp;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Knows whether the origin can serve and how it is laid out, from a link of its own to any one of
 * its servers. The admin loop owns it.
 */
public final class OriginMonitor {
  static final String UNMAPPED =
      "it is a Redis Cluster whose slots this node has not read;"
          + " they must be assigned, and the origin's URI must name a user who may run CLUSTER NODES";
  static final String OPEN =
      "the origin asks for no password, and this node listens beyond loopback;"
          + " give the origin a password, or start the node with --allow-passwordless";

  private static final Logger LOG = LoggerFactory.getLogger(OriginMonitor.class);
  private static final byte[] PING = Resp.command("PING");
  private static final byte[] NODES = Resp.command("CLUSTER", "NODES");

  /** Lets one reading serve for all the redirections that a change brings. */
  private static final long DOUBT_MILLIS = 20;

  /**
   * Why the node cannot serve.
   *
   * @param misconfigured whether waiting will not help
   */
  public record Problem(String description, boolean misconfigured) {}

  private record Contact(Address address, Link link, boolean inCluster) {}

  private final Dialer dialer;
  private final Atlas atlas;
  private final CommandTable commands;
  private final OriginUri uri;
  private final boolean passwordRequired;
  private final @Nullable Sentinels sentinels;
  private @Nullable Contact contact;
  private String someHost = "";
  private @Nullable Problem problem;
  private CompletableFuture<?> check = completedFuture(null);

  @SuppressWarnings("FutureReturnValueIgnored")
  public OriginMonitor(
      Loop loop,
      Dialer dialer,
      Atlas atlas,
      CommandTable commands,
      OriginUri uri,
      boolean passwordRequired) {
    this.dialer = dialer;
    this.atlas = atlas;
    this.commands = commands;
    this.uri = uri;
    this.passwordRequired = passwordRequired;
    String name = uri.sentinelName();
    sentinels = name == null ? null : new Sentinels(dialer, atlas, uri, name);
    atlas.onDoubt(() -> loop.executor().schedule(this::check, DOUBT_MILLIS, TimeUnit.MILLISECONDS));
  }

  /** Returns what the last check found, or null if all was well. */
  public @Nullable Problem problem() {
    return problem;
  }

  /** Starts a check unless one is under way, and completes when it is over. */
  public CompletableFuture<?> check() {
    CompletableFuture<?> named = sentinels == null ? completedFuture(true) : sentinels.check();
    if (check.isDone()) {
      check =
          named
              .thenCompose(_ -> askInTurn(candidates().iterator()))
              .whenComplete(this::judge)
              .handle((_, _) -> true);
    }
    return check;
  }

  /** Returns the servers that can tell, best first. */
  private List<Address> candidates() {
    ClusterMap cluster = atlas.layout().cluster();
    if (cluster == null) {
      return atlas.layout().primaries();
    }
    List<Address> members = new ArrayList<>(cluster.members().values());
    Collections.shuffle(members);
    members.removeAll(cluster.suspects());
    members.addAll(cluster.suspects());
    members.addAll(uri.seeds());
    if (contact != null && contact.link.isOpen()) {
      members.add(0, contact.address);
    }
    Address betterInformed = atlas.takeDoubt();
    if (betterInformed != null) {
      members.add(0, betterInformed);
    }
    return members.stream().distinct().toList();
  }

  private CompletableFuture<Reply> askInTurn(Iterator<Address> servers) {
    return reach(servers.next())
        .thenCompose(reached ->
            reached.inCluster
                ? reached.link.ask(NODES).thenApply(nodes -> map(reached, nodes))
                : reached.link.ask(PING))
        .exceptionallyCompose(failure ->
            servers.hasNext() ? askInTurn(servers) : CompletableFuture.failedFuture(failure));
  }

  // The link starts as a stranger, to see what a stranger may do.
  private CompletableFuture<Contact> reach(Address server) {
    if (contact != null && contact.link.isOpen() && contact.address.equals(server)) {
      return completedFuture(contact);
    }
    if (contact != null) {
      contact.link.close("another server is asked");
      if (contact.link.wasLost()) {
        commands.doubt();
      }
      contact = null;
    }
    return dialer
        .dial(server, Identity.ANONYMOUS)
        .thenCompose(handshake -> greet(server, handshake.link()));
  }

  // One at a time: Redis 8 leaves out its refusal of a password behind an unsent reply.
  private CompletableFuture<Contact> greet(Address server, Link opened) {
    return opened
        .ask(PING)
        .thenCompose(asStranger ->
            opened.ask(hello()).thenApply(hello -> adopt(server, opened, asStranger, hello)));
  }

  private byte[] hello() {
    List<String> credentials = uri.credentials();
    return credentials.isEmpty()
        ? Resp.command("HELLO", "3")
        : Resp.command("HELLO", "3", "AUTH", credentials.get(0), credentials.get(1));
  }

  private Contact adopt(Address server, Link opened, Reply asStranger, Reply hello) {
    String mode = hello.field("mode").text();
    boolean inCluster = mode.equals("cluster");
    String mistake = null;
    if (hello.isError("WRONGPASS")) {
      mistake = "the origin refuses the user or password in its URI";
    } else if (mode.equals("sentinel")) {
      mistake = "the origin is a sentinel: name it as redis-sentinel://" + server + "#NAME";
    } else if (passwordRequired && (!asStranger.isError() || asStranger.isError("NOPERM"))) {
      mistake = OPEN;
    } else if (!inCluster && atlas.layout().isCluster() && !uri.seeds().contains(server)) {
      mistake = server + " does not answer as a member of the cluster";
    }
    if (mistake != null) {
      opened.close(mistake);
      throw new IllegalStateException(mistake);
    }
    if (!hello.isError()) {
      commands.learnFrom(opened);
      if (!inCluster && sentinels == null) {
        atlas.publish(Layout.of(server));
      }
    }
    if (inCluster) {
      opened.send(Resp.command("CLUSTER", "SLOTS"), (_, slots) -> noteSomeHost(slots));
    }
    contact = new Contact(server, opened, inCluster);
    return contact;
  }

  private void noteSomeHost(Reply slots) {
    List<Reply> ranges = slots.elements();
    someHost = ranges.isEmpty() ? "" : ranges.get(0).elements().get(2).elements().get(0).text();
  }

  private Reply map(Contact asked, Reply nodes) {
    if (nodes.isError("NOPERM")) {
      throw new IllegalStateException("cannot use the origin: " + UNMAPPED);
    }
    if (nodes.isError()) {
      throw LinkException.unreachable(nodes.text());
    }
    String text = nodes.text().substring("txt:".length());
    ClusterMap cluster = ClusterMap.parse(text, asked.address, someHost);
    if (cluster.primaries().isEmpty()) {
      throw LinkException.unreachable("it is a cluster that has assigned no slots");
    }
    if (cluster.isFromMajority() || !atlas.layout().isCluster()) {
      atlas.publish(Layout.of(cluster));
    } else {
      asked.link.close("it is cut off from its cluster");
    }
    return nodes;
  }

  private void judge(@Nullable Reply pong, @Nullable Throwable failure) {
    Problem before = problem;
    if (failure != null) {
      Throwable cause = failure.getCause() == null ? failure : failure.getCause();
      problem =
          cause instanceof LinkException lost
              ? new Problem("cannot reach the origin: " + lost.reason(), false)
              : new Problem(String.valueOf(cause.getMessage()), true);
    } else if (atlas.isLost()) {
      problem = new Problem("cannot use the origin: " + UNMAPPED, false);
    } else if (pong != null && pong.isError() && !pong.isError("NO")) { // NOAUTH, NOPERM: it is up
      problem = new Problem("the origin says " + pong.text(), false);
    } else {
      problem = null;
    }
    if (problem != null && before == null) {
      LOG.warn("Not ready to use {}: {}", uri, problem.description());
    } else if (problem == null && before != null) {
      LOG.info("Ready: {} answers", uri);
    }
  }
}
