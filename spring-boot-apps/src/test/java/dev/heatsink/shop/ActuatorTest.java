package dev.heatsink.shop;

import static dev.heatsink.testkit.Waits.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heatsink.client.HeatsinkException;
import dev.heatsink.testkit.FaultProxy;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.springframework.context.ConfigurableApplicationContext;

/** The shop with a web server, and a network between it and the node that can fall silent. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ActuatorTest {
  private final FaultProxy network = FaultProxy.to(Tier.NODE_PORT);
  private final ConfigurableApplicationContext shop =
      Tier.shop(
          List.of(),
          "heatsink.uri=heatsink://127.0.0.1:" + network.port(),
          "heatsink.follow-ring=false",
          "heatsink.timeout=2s",
          "heatsink.caches.bestsellers.max-staleness=1s",
          "spring.main.web-application-type=servlet",
          "management.endpoints.web.exposure.include=health,metrics",
          "management.endpoint.health.show-details=always",
          "management.health.redis.enabled=false");
  private final Catalogue catalogue = shop.getBean(Catalogue.class);

  @BeforeEach
  void awaitHealth() {
    network.release();
    eventually().until(() -> actuator("health/heatsink").contains("\"status\":\"UP\""));
  }

  @AfterAll
  void stop() {
    shop.close();
    network.close();
  }

  @Test
  void healthFollowsTheTier() throws IOException {
    assertThat(actuator("health")).contains("\"heatsink\"", "\"connectedNodes\":1");

    network.goSilent();
    assertThat(actuator("health/heatsink")).contains("\"status\":\"DOWN\"", "\"error\"");

    awaitHealth();
  }

  @Test
  void cachesThatAreMadeOnFirstUseHaveMetrics() throws Exception {
    catalogue.find("counted-1", () -> Product.of("1"));
    catalogue.findOnce("counted-2", () -> Product.of("2"));
    catalogue.find("counted-1", AnnotationsTest::notCalled);
    catalogue.findOnce("counted-1", AnnotationsTest::notCalled);
    catalogue.findLater("counted-1", AnnotationsTest::notCalled).join();
    catalogue.findOnceLater("counted-1", AnnotationsTest::notCalled).join();
    catalogue.remove("counted-1");

    String products = "?tag=cache:products";
    assertThat(actuator("metrics/cache.gets" + products + "&tag=result:hit")).contains(":4.0");
    assertThat(actuator("metrics/cache.gets" + products + "&tag=result:miss")).contains(":2.0");
    assertThat(actuator("metrics/cache.puts" + products)).contains(":2.0");
    assertThat(actuator("metrics/cache.removals" + products)).contains(":1.0");
    assertThat(actuator("metrics")).contains("heatsink.client.");
  }

  @Test
  void aCacheWithAStalenessAnswersHotKeysInTheProcess() {
    catalogue.bestseller("hot", () -> Product.of("hot"));

    eventually()
        .ignoreException(HeatsinkException.class)
        .untilAsserted(() -> {
          network.release();
          for (int i = 0; i < 200; i++) {
            catalogue.bestseller("hot", AnnotationsTest::notCalled);
          }
          network.holdRequests();
          assertThat(catalogue.bestseller("hot", AnnotationsTest::notCalled)).isNotNull();
        });
  }

  private String actuator(String path) throws IOException {
    String port = shop.getEnvironment().getProperty("local.server.port");
    URI uri = URI.create("http://127.0.0.1:" + port + "/actuator/" + path);
    HttpURLConnection http = (HttpURLConnection) uri.toURL().openConnection(Proxy.NO_PROXY);
    try (InputStream body =
        http.getResponseCode() == 200 ? http.getInputStream() : http.getErrorStream()) {
      return new String(body.readAllBytes(), UTF_8);
    }
  }
}
