package dev.heatsink.faults;

import dev.heatsink.faults.stage.Origin;
import dev.heatsink.faults.stage.Stage;
import java.time.Duration;
import java.util.List;
import java.util.Set;

/**
 * A run. Each origin gets rounds until it has had its share of the operations and the faults, and
 * the first anomaly ends it.
 *
 * @param haste how many times more often than usual the faults come
 */
record Plan(
    long seed,
    long operations,
    int faults,
    List<Origin.Kind> origins,
    Set<Fault> repertoire,
    Stage.Cast cast,
    Duration round,
    int haste) {}
