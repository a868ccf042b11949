package dev.heatsink.bench.testbed;

/** The servers that are compared. */
public enum Server {
  /** Each of the programs that were named as Redis. */
  REDIS,
  REDIS_WITH_TLS,
  TWEMPROXY,
  /** The node with default settings that most rows share. */
  HEATSINK,
  /** The same, from another build. */
  BASELINE,
  /** A node with default settings that, like those below, has seen only a few rows. */
  PLAIN,
  STALE,
  SMALL_HEAP,
  TWO_LOOPS,
  WITH_TLS,
  CLUSTER_PORT,
  NAMED_ORIGINS,
  ON_CLUSTER
}
