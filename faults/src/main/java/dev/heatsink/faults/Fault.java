package dev.heatsink.faults;

import dev.heatsink.faults.stage.Origin;

/** What can be done to a stage. Each is over, and healed, by the time that it returns. */
enum Fault {
  KILL_NODE("A node is killed, and started again", Lane.NODES, 2),
  PAUSE_NODE("A node is paused for up to 2.5 s", Lane.NODES, 8),
  CHANGE_RING("A further node joins the ring, or drains", Lane.NODES, 2),
  KILL_CLIENT("A client process is killed", Lane.CLIENTS, 1),
  PAUSE_CLIENT("A client process is paused", Lane.CLIENTS, 5),
  DROP_LINKS("Links are cut, and their replies lost", Lane.LINKS, 3),
  DELAY_LINKS("Links are delayed", Lane.LINKS, 3),
  SILENCE_LINKS("Links go silent, one way or both", Lane.LINKS, 2),
  PAUSE_PRIMARY("A primary is paused", Lane.ORIGIN, 2),
  CRASH_PRIMARY(
      "A primary dies: a lagging replica takes over, or it restarts empty", Lane.ORIGIN, 3),
  FAIL_OVER("A cluster's primary is failed over by hand", Lane.ORIGIN, 2),
  RESHARD("A slot in use is moved, key by key", Lane.ORIGIN, 6),
  FLUSH("The origin is flushed", Lane.ORIGIN, 1),
  EVICT("A primary evicts keys", Lane.ORIGIN, 2),
  EXPIRE("A copied key expires", Lane.ORIGIN, 2);

  /** Faults of one lane follow each other, with a mean gap between them. Lanes overlap. */
  enum Lane {
    NODES(3500),
    CLIENTS(6000),
    LINKS(2800),
    ORIGIN(2400);

    final int gapMillis;

    Lane(int gapMillis) {
      this.gapMillis = gapMillis;
    }
  }

  final String description;
  final Lane lane;

  /** How often it is chosen, relative to the others of its lane. */
  final int weight;

  Fault(String description, Lane lane, int weight) {
    this.description = description;
    this.lane = lane;
    this.weight = weight;
  }

  boolean appliesTo(Origin.Kind origin) {
    return origin == Origin.Kind.CLUSTER || (this != FAIL_OVER && this != RESHARD);
  }
}
