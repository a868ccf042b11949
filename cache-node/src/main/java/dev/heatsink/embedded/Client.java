package dev.heatsink.embedded;

import dev.heatsink.core.resp.Key;
import org.jspecify.annotations.Nullable;

/** What commands know and change about one connection. */
final class Client {
  /** Which of a client's reads register their keys. */
  enum TrackingMode {
    OFF,
    EVERY_READ,
    OPT_IN
  }

  final long id;
  final Store store;
  final Replies replies;
  final Invalidations invalidations;
  Database database;
  @Nullable String name;
  @Nullable Transaction transaction;

  /** Whether CLIENT CACHING YES is in force. */
  boolean optedIn;

  /** Whether the connection is to close, and run nothing more. */
  boolean quit;

  private TrackingMode trackingMode = TrackingMode.OFF;

  Client(long id, Store store, Replies replies) {
    this.id = id;
    this.store = store;
    this.replies = replies;
    invalidations = new Invalidations(replies);
    database = store.database(0);
  }

  TrackingMode trackingMode() {
    return trackingMode;
  }

  void setTrackingMode(TrackingMode mode) {
    trackingMode = mode;
    if (mode == TrackingMode.OFF) {
      optedIn = false;
      store.tracking().disable(id);
    } else {
      store.tracking().enable(id, invalidations);
    }
  }

  boolean tracksThisRead() {
    return trackingMode == TrackingMode.EVERY_READ || optedIn;
  }

  void register(Key key) {
    store.tracking().register(id, key);
  }
}
