package dev.heatsink.node;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heatsink.core.link.Dialer;
import dev.heatsink.testkit.RedisServer;
import java.net.http.HttpResponse;
import java.time.Duration;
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
      Wire.eventually().until(() -> node.post("/api/fold?key=f").body().contains("refused"));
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
                "pin?key=k&by=ann",
                "rollout?prefix=p:&mode=observe&by=ann",
                "salt?key=s",
                "fold?key=f")
            .map(order -> Wire.inBackground(() -> give(node, order)))
            .toList();
    return answers.stream().map(CompletableFuture::join).toList();
  }

  private static HttpResponse<String> give(Front node, String order) {
    long began = System.nanoTime();
    HttpResponse<String> answer = node.post("/api/" + order);
    if (answer.statusCode() == 409) {
      assertThat(Duration.ofNanos(System.nanoTime() - began))
          .as("the wait for '%s'", answer.body())
          .isGreaterThanOrEqualTo(Dialer.LONGEST_PAUSE);
    }
    return answer;
  }
}
