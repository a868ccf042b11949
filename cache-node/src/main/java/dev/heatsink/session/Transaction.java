package dev.heatsink.session;

import dev.heatsink.core.resp.Reply;

/** Whether a connection is in MULTI or has WATCHed keys, going by the origin's replies. */
final class Transaction {
  private boolean queueing;
  private boolean watching;

  boolean isQueueing() {
    return queueing;
  }

  boolean isOpen() {
    return queueing || watching;
  }

  void follow(String command, Reply reply) {
    if (reply.isError() && !reply.isError("EXECABORT")) {
      return;
    }
    switch (command) {
      case "multi" -> queueing = true;
      case "watch" -> watching = true;
      case "unwatch" -> watching &= queueing; // in MULTI it is only queued
      case "exec", "discard", "reset" -> {
        queueing = false;
        watching = false;
      }
      default -> {}
    }
  }
}
