package dev.heatsink.faults;

import dev.heatsink.faults.client.Pace;
import dev.heatsink.faults.stage.Node;
import dev.heatsink.faults.stage.Stage;
import dev.heatsink.testkit.FaultProxy;
import java.time.Duration;
import java.util.function.Consumer;

/** Inflicts the faults of one lane for one round, on one thread. */
final class Nemesis {
  private static final int PAST_TIMEOUT_MILLIS = 1300;
  private static final int PAST_LEASE_MILLIS = 2500;

  private final Stage stage;
  private final OriginFaults origin;
  private final Dice dice;

  Nemesis(Stage stage, OriginFaults origin, Dice dice) {
    this.stage = stage;
    this.origin = origin;
    this.dice = dice;
  }

  void inflict(Fault fault) {
    Runnable action =
        switch (fault) {
          case KILL_NODE -> () -> restart(dice.any(stage.nodes()));
          case PAUSE_NODE -> () -> dice.any(stage.nodes()).pause(pauseMillis());
          case CHANGE_RING -> this::changeRing;
          case KILL_CLIENT -> () -> dice.any(stage.clients()).replace();
          case PAUSE_CLIENT -> () -> dice.any(stage.clients()).pause(pauseMillis());
          case DROP_LINKS -> () -> disturb(this::drop);
          case DELAY_LINKS -> () -> disturb(this::delay);
          case SILENCE_LINKS -> () -> disturb(this::silence);
          case PAUSE_PRIMARY -> () -> origin.pause(dice.stallMillis(PAST_TIMEOUT_MILLIS));
          case CRASH_PRIMARY -> origin::crash;
          case FAIL_OVER -> origin::failOver;
          case RESHARD -> origin::reshard;
          case FLUSH -> origin::flush;
          case EVICT -> origin::evict;
          case EXPIRE -> origin::expire;
        };
    action.run();
  }

  private int pauseMillis() {
    return dice.stallMillis(PAST_LEASE_MILLIS);
  }

  private void restart(Node node) {
    if (node.isListening()) {
      node.readMetrics();
    }
    node.kill();
    node.launch(dice.between(1, 2));
    node.awaitListening();
  }

  // A node that is still draining is killed, and joins anew.
  private void changeRing() {
    Node spare = stage.spare();
    if (spare.isListening()) {
      spare.readMetrics();
      spare.drain();
    } else {
      restart(spare);
    }
  }

  /** Takes all links to one primary, or those of a client to one node. */
  private void disturb(Consumer<FaultProxy> fault) {
    Consumer<FaultProxy> healed = fault.andThen(FaultProxy::release);
    FaultProxy toNode = dice.any(stage.nodes()).proxy();
    if (dice.oneIn(4) || !origin.tryOnLinks(dice.between(0, 5), healed)) {
      healed.accept(toNode);
    }
  }

  private void drop(FaultProxy links) {
    links.holdReplies();
    Pace.forMillis(dice.between(20, 100));
    links.cut();
  }

  private void delay(FaultProxy links) {
    links.delay(Duration.ofMillis(dice.between(2, 30)));
    Pace.forMillis(dice.between(200, 600));
  }

  private void silence(FaultProxy links) {
    switch (dice.between(0, 2)) {
      case 0 -> links.holdRequests();
      case 1 -> links.holdReplies();
      default -> links.goSilent();
    }
    Pace.forMillis(dice.stallMillis(PAST_TIMEOUT_MILLIS));
  }
}
