package dev.heatsink.server;

/** The handler of a connection that gets no service. Whoever chose it closes the connection. */
public record Unserved() implements ConnectionHandler {
  @Override
  public boolean isIdle() {
    return false;
  }

  @Override
  public void onInput() {}

  @Override
  public void onInputEnded() {}

  @Override
  public void onDrained() {}

  @Override
  public void onClosed() {}
}
