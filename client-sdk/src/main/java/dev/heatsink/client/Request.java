package dev.heatsink.client;

import dev.heatsink.core.resp.Reply;
import dev.heatsink.core.resp.Resp;
import dev.heatsink.core.route.HashSlot;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A command on its way, and perhaps a second that follows it on the same connection, and must be
 * safe to repeat. A write succeeds only if both do. The loop owns it.
 */
final class Request {
  /** In place of a slot: each live node takes its turn. */
  static final int ANY_NODE = -1;

  enum Kind {
    READ,
    WRITE,
    /** A write for the connection whose increments the node may salt. */
    ADD
  }

  final Kind kind;

  /** Empty if it names none. */
  final String key;

  final int slot;
  final byte[] command;
  final byte @Nullable [] follower;

  /** Gives the first command's reply, which is no error but NOSCRIPT. */
  final CompletableFuture<Reply> result = new CompletableFuture<>();

  long beganAt;
  private List<Peer> tried = List.of();

  // Of the latest attempt.
  @Nullable Connection connection;
  long sentAt;
  long position;
  @Nullable Reply reply;
  @Nullable Reply followerReply;

  Request(Kind kind, String key, byte[] command, byte @Nullable [] follower) {
    this(kind, key, HashSlot.of(key), command, follower);
  }

  Request(Kind kind, String key, int slot, byte[] command, byte @Nullable [] follower) {
    this.kind = kind;
    this.key = key;
    this.slot = slot;
    this.command = command;
    this.follower = follower;
  }

  /** Makes a request of a command whose first argument is its key. */
  static Request of(Kind kind, String... words) {
    return new Request(kind, words[1], Resp.command(words), null);
  }

  /** Makes a read that concerns no key. */
  static Request toAnyNode(byte[] command) {
    return new Request(Kind.READ, "", ANY_NODE, command, null);
  }

  Request followedBy(String... words) {
    return new Request(kind, key, slot, command, Resp.command(words));
  }

  /** Returns the second reply of a read that has succeeded. It may be an error. */
  Reply second() {
    return Objects.requireNonNull(followerReply);
  }

  /** Returns the connection that the latest attempt took. */
  Connection source() {
    return Objects.requireNonNull(connection);
  }

  void failedAt(Peer peer) {
    tried = new ArrayList<>(tried);
    tried.add(peer);
    reply = null;
    followerReply = null;
  }

  boolean hasTried(Peer peer) {
    return tried.contains(peer);
  }

  int failures() {
    return tried.size();
  }
}
