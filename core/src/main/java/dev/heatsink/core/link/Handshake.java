package dev.heatsink.core.link;

import dev.heatsink.core.resp.Reply;
import dev.heatsink.core.resp.Resp;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * Gives a new link its identity. These are raw commands rather than Lettuce's own handshake, so
 * that passwords may be any bytes and a client gets the origin's refusal word for word.
 */
public final class Handshake {
  /** What Valkey calls itself, whatever its version, under extended-redis-compatibility. */
  private static final String VALKEY_AS_REDIS = "7.2.4";

  private final Link link;
  private String version = "";
  private int major;
  private int minor;
  private boolean cluster;

  private Handshake(Link link) {
    this.link = link;
  }

  /** Completes on the link's loop, or fails with a {@link LinkException} and closes the link. */
  public static CompletableFuture<Handshake> run(Link link, Identity identity) {
    List<List<String>> commands = new ArrayList<>();
    if (!identity.credentials().isEmpty()) {
      commands.add(new ArrayList<>(List.of("AUTH")));
      commands.getFirst().addAll(identity.credentials());
    }
    if (identity.resp3()) {
      commands.add(List.of("HELLO", "3"));
    }
    if (identity.database() != 0) {
      commands.add(List.of("SELECT", Integer.toString(identity.database())));
    }
    CompletableFuture<Handshake> done = CompletableFuture.completedFuture(new Handshake(link));
    for (List<String> command : commands) {
      CompletableFuture<Reply> reply = link.ask(Resp.command(command));
      done = done.thenCompose(handshake -> reply.thenApply(handshake::accept));
    }
    return done;
  }

  public Link link() {
    return link;
  }

  /** Returns whether the origin reported at least this version. Only RESP3 links know. */
  public boolean isAtLeast(int major, int minor) {
    return this.major > major || (this.major == major && this.minor >= minor);
  }

  /** Returns false if the fields of a hash are sure to have no TTLs. Only RESP3 links know. */
  public boolean mayExpireFields() {
    return isAtLeast(7, 4) || version.equals(VALKEY_AS_REDIS);
  }

  /** Returns whether the origin is part of a Redis Cluster. Only RESP3 links know. */
  public boolean isCluster() {
    return cluster;
  }

  private Handshake accept(Reply reply) {
    if (reply.isError()) {
      link.close("it refused the handshake");
      // An origin on which AUTH has been renamed quotes the password.
      throw new LinkException(Reply.error(reply.text().split(", with args beginning", 2)[0]));
    }
    if (reply.type() == '%') {
      cluster = reply.field("mode").text().equals("cluster");
      version = reply.field("version").text();
      String[] numbers = version.split("\\.", -1);
      major = Integer.parseInt(numbers[0]);
      minor = Integer.parseInt(numbers[1]);
    }
    return this;
  }
}
