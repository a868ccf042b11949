package dev.heatsink.server;

/** What a server does with one client's {@link Connection}. Called on the connection's loop. */
public interface ConnectionHandler {
  /** More bytes are in the inbox. */
  void onInput();

  /** The client will send no more, but may still read. The handler has to close the connection. */
  void onInputEnded();

  /** The client has read enough that the connection is no longer backed up. */
  void onDrained();

  /** Returns whether closing now would cut no request short. */
  boolean isIdle();

  /** The connection is gone; its inbox is emptied when this returns. */
  void onClosed();
}
