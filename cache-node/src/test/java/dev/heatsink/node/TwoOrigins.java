package dev.heatsink.node;

import static dev.heatsink.node.Wire.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heatsink.rules.RuleCopy;
import dev.heatsink.testkit.RawClient;
import dev.heatsink.testkit.RedisServer;
import dev.heatsink.testkit.Straggler;
import io.vertx.core.json.JsonObject;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.List;

/** Two servers, and a node that knows the second as "big". Closing it closes all that it made. */
final class TwoOrigins implements AutoCloseable {
  final RedisServer home;
  final RedisServer big;
  final Front front;
  private final List<Front> fronts = new ArrayList<>();

  TwoOrigins(String... optionsOfBig) {
    home = RedisServer.start();
    big = RedisServer.start(optionsOfBig);
    front = addNode();
  }

  Front addNode() {
    return keep(new Front(home.uri(), settings -> settings.origin("big", big.uri())));
  }

  Front keep(Front other) {
    fronts.add(other);
    return other;
  }

  RawClient toHome() {
    return front.closedWithNode(home.connect());
  }

  RawClient toBig() {
    return front.closedWithNode(big.connect());
  }

  /** Gives an order about the prefix "t:", and returns at once. */
  void start(String action) {
    HttpResponse<String> accepted = front.post("/api/move?" + action + "&prefix=t:&owner=ann");
    assertThat(accepted.statusCode()).as(accepted.body()).isEqualTo(200);
  }

  /** Starts a move from home, and does something between its copying and its fence. */
  void whileCatchingUp(String action, Runnable meanwhile) {
    try (Straggler straggler = new Straggler(home, RuleCopy.ALL_KEYS.getFirst())) {
      start(action);
      eventually()
          .until(
              () -> {
                straggler.enrol();
                return rules(front).getJsonObject("attempt").getString("step");
              },
              "catching up"::equals);
      meanwhile.run();
      straggler.confirm();
    }
  }

  /** Carries an order out, and returns why it failed, or null. */
  String carryOut(String action) {
    start(action);
    return outcome();
  }

  String outcome() {
    return eventually()
        .until(() -> rules(front).getJsonObject("attempt"), attempt -> attempt.getBoolean("over"))
        .getString("failure");
  }

  static JsonObject rules(Front node) {
    return new JsonObject(node.get("/api/rules").body());
  }

  @Override
  public void close() {
    try (home;
        big) {
      fronts.forEach(Front::close);
    }
  }
}
