package dev.heatsink.node;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heatsink.testkit.RedisServer;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class OrdersAfterOutageIntegrationTest {
  @Test
  void ordersFailWhileTheOriginIsDownAndWorkAsSoonAsItIsBack() {
    try (RedisServer redis = RedisServer.start();
        Front node = new Front(redis.uri())) {
      redis.kill();
      for (int round = 0; round < 2; round++) { // by then the dialer's pause is at its longest
        assertThat(giveOrders(node)).allMatch(answer -> answer.statusCode() == 409);
      }

      redis.restart();
      redis.run("SET", "s", "1");

      assertThat(giveOrders(node))
          .allSatisfy(answer -> assertThat(answer.statusCode()).as(answer.body()).isEqualTo(200));
    }
  }

  private static List<HttpResponse<String>> giveOrders(Front node) {
    List<CompletableFuture<HttpResponse<String>>> answers =
        Stream.of(
                "pin?key=k&by=ann", "rollout?prefix=p:&mode=observe&by=ann", "salt?key=s", "fold?key=f")
            .map(order -> Wire.inBackground(() -> node.post("/api/" + order)))
            .toList();
    return answers.stream().map(CompletableFuture::join).toList();
  }
}
