package dev.heatsink.session;

import dev.heatsink.core.resp.Reply;

/** Whether a connection is in MULTI or has WATCHed keys, going by the origin's replies. */
final class Transaction {
  private boolean queueing;
  private boolean watching;
  private int queued;

  boolean isQueueing() {
    return queueing;
  }

  /** Returns how many commands have been queued. */
  int size() {
    return queued;
  }

  boolean isOpen() {
    return queueing || watching;
  }

  void follow(String command, Reply reply) {
    boolean ends = reply.isError("EXECABORT") || (queueing && command.equals("exec"));
    if (reply.isError() && !ends) {
      return;
    }
    queued = queueing ? queued + 1 : 0;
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
