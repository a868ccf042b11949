package dev.heatsink.session;

import dev.heatsink.core.link.Link;
import dev.heatsink.core.link.Watcher;
import dev.heatsink.core.resp.Reply;

/**
 * Holds a client back while the origin is behind with reading a shared link. What is enqueued there
 * stays when its client leaves, so the limits on clients do not bound it.
 */
final class Congestion implements Watcher {
  private static final int MOST_UNSENT_BYTES = 4 << 20;

  private final Link link;
  private final Client client;
  private boolean watching;

  Congestion(Link link, Client client) {
    this.link = link;
    this.client = client;
  }

  /**
   * Returns whether the client's next request has to wait, and if so resumes the client later. One
   * with nothing in flight gets more room, so that busy writers cannot starve it.
   */
  boolean holdsBack(boolean hasRequestsInFlight) {
    if (link.unsentBytes() <= (hasRequestsInFlight ? MOST_UNSENT_BYTES : 2 * MOST_UNSENT_BYTES)) {
      return false;
    }
    if (!watching) {
      watching = true;
      link.watch(this);
    }
    return true;
  }

  @Override
  public void onProgress() {
    watching = false;
    client.resume();
  }

  @Override
  public void onLost(Reply error) {
    onProgress();
  }
}
