package dev.heatsink.origin;

import dev.heatsink.command.CommandTable;
import dev.heatsink.core.link.Dialer;
import dev.heatsink.core.link.Identity;
import dev.heatsink.core.link.Link;
import dev.heatsink.core.link.LinkException;
import dev.heatsink.core.resp.Reply;
import dev.heatsink.core.resp.Resp;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Knows whether the origin can serve, from a link of its own. This is the only use of the
 * credentials in the origin's URI. The admin loop owns it.
 */
public final class OriginMonitor implements Housekeeping {
  static final String CLUSTER =
      "the origin is part of a Redis Cluster, and only a standalone origin is supported";
  static final String OPEN =
      "the origin asks for no password, and this node listens beyond loopback;"
          + " give the origin a password, or start the node with --allow-passwordless";

  private static final Logger LOG = LoggerFactory.getLogger(OriginMonitor.class);
  private static final byte[] PING = Resp.command("PING");

  /**
   * Why the node cannot serve.
   *
   * @param misconfigured whether waiting will not help
   */
  public record Problem(String description, boolean misconfigured) {}

  private final Dialer dialer;
  private final CommandTable commands;
  private final List<String> credentials;
  private final boolean passwordRequired;
  private @Nullable Link link;
  private @Nullable Problem problem;
  private CompletableFuture<?> check = CompletableFuture.completedFuture(null);

  public OriginMonitor(
      Dialer dialer, CommandTable commands, List<String> credentials, boolean passwordRequired) {
    this.dialer = dialer;
    this.commands = commands;
    this.credentials = credentials;
    this.passwordRequired = passwordRequired;
  }

  /** Returns what the last check found, or null if all was well. */
  public @Nullable Problem problem() {
    return problem;
  }

  /** Starts a check unless one is under way, and completes when it is over. */
  public CompletableFuture<?> check() {
    if (check.isDone()) {
      CompletableFuture<Link> open =
          link != null && link.isOpen() ? CompletableFuture.completedFuture(link) : connect();
      check = open.thenCompose(to -> to.ask(PING)).whenComplete(this::judge).handle((r, f) -> true);
    }
    return check;
  }

  @Override
  public CompletableFuture<Reply> ask(byte[] command) {
    return link == null
        ? CompletableFuture.failedFuture(new LinkException(Reply.error("ERR no link")))
        : link.ask(command);
  }

  // The link starts as a stranger, to see what a stranger may do.
  private CompletableFuture<Link> connect() {
    return dialer
        .dial(Identity.ANONYMOUS)
        .thenCompose(
            handshake -> {
              Link opened = handshake.link();
              CompletableFuture<Reply> asStranger = opened.ask(PING);
              CompletableFuture<Reply> greeting = opened.ask(hello());
              return greeting.thenApply(hello -> adopt(opened, asStranger.join(), hello));
            });
  }

  private byte[] hello() {
    return credentials.isEmpty()
        ? Resp.command("HELLO", "3")
        : Resp.command("HELLO", "3", "AUTH", credentials.get(0), credentials.get(1));
  }

  private Link adopt(Link opened, Reply asStranger, Reply hello) {
    String mistake = null;
    if (hello.isError("WRONGPASS")) {
      mistake = "the origin refuses the user or password in its URI";
    } else if (hello.field("mode").text().equals("cluster")) {
      mistake = CLUSTER;
    } else if (passwordRequired && (!asStranger.isError() || asStranger.isError("NOPERM"))) {
      mistake = OPEN;
    }
    if (mistake != null) {
      opened.close(mistake);
      throw new IllegalStateException(mistake);
    }
    if (!hello.isError()) {
      commands.learnFrom(opened);
    }
    link = opened;
    return opened;
  }

  private void judge(@Nullable Reply pong, @Nullable Throwable failure) {
    Problem before = problem;
    if (failure != null) {
      Throwable cause = failure.getCause() == null ? failure : failure.getCause();
      problem =
          cause instanceof LinkException lost
              ? new Problem("cannot reach the origin: " + lost.reason(), false)
              : new Problem(String.valueOf(cause.getMessage()), true);
    } else if (pong != null && pong.isError() && !pong.isError("NO")) { // NOAUTH, NOPERM: it is up
      problem = new Problem("the origin says " + pong.text(), false);
    } else {
      problem = null;
    }
    if (problem != null && before == null) {
      LOG.warn("Not ready: {}", problem.description());
    } else if (problem == null && before != null) {
      LOG.info("Ready: the origin answers");
    }
  }
}
