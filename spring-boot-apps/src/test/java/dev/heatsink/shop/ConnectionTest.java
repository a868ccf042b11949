package dev.heatsink.shop;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heatsink.client.Heatsink;
import dev.heatsink.client.HeatsinkException;
import dev.heatsink.testkit.FaultProxy;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.cache.annotation.CachingConfigurer;
import org.springframework.cache.interceptor.CacheErrorHandler;
import org.springframework.cache.interceptor.LoggingCacheErrorHandler;
import org.springframework.context.annotation.Bean;

class ConnectionTest {
  private static final Product PRODUCT = Product.of("1");
  private static final String QUIET = "logging.level.root=off";

  static class Forgiving implements CachingConfigurer {
    @Override
    public CacheErrorHandler errorHandler() {
      return new LoggingCacheErrorHandler();
    }
  }

  static class OwnClient {
    @Bean
    Heatsink client() {
      return Heatsink.connect("heatsink://127.0.0.1:" + Tier.NODE_PORT);
    }
  }

  @Test
  void withoutANodeItStartsAndAnErrorHandlerLetsMethodsRun() throws Exception {
    try (FaultProxy network = FaultProxy.to(Tier.NODE_PORT)) {
      network.goSilent();
      String uri = "heatsink.uri=heatsink://127.0.0.1:" + network.port();
      try (var shop = Tier.shop(List.of(Forgiving.class), uri, "heatsink.timeout=50ms", QUIET)) {
        Catalogue catalogue = shop.getBean(Catalogue.class);

        assertThat(catalogue.find("1", () -> PRODUCT)).isEqualTo(PRODUCT);
        assertThat(catalogue.findOnce("1", () -> PRODUCT)).isEqualTo(PRODUCT);
        assertThat(catalogue.findLater("1", () -> completedFuture(PRODUCT)).join())
            .isEqualTo(PRODUCT);
        assertThat(catalogue.findOnceLater("1", () -> completedFuture(PRODUCT)).join())
            .isEqualTo(PRODUCT);
      }
    }
  }

  @Test
  void itHasTheRightsOfItsUser() {
    Tier.redis("ACL", "SETUSER", "shop", "on", ">secret", "~products::*", "+@all");

    try (var shop =
        Tier.shop(List.of(), Tier.URI, "heatsink.username=shop", "heatsink.password=secret")) {
      Catalogue catalogue = shop.getBean(Catalogue.class);

      catalogue.save(PRODUCT);
      assertThat(catalogue.find("1", AnnotationsTest::notCalled)).isEqualTo(PRODUCT);
      assertThatThrownBy(() -> catalogue.bestseller("1", () -> PRODUCT))
          .isInstanceOf(HeatsinkException.class)
          .hasMessageContaining("NOPERM");
    }
  }

  @Test
  void waitingForANodeMakesAWrongPasswordStopTheStart() {
    String[] properties = {
      Tier.URI, "heatsink.username=x", "heatsink.password=y", "heatsink.wait-for-node=true", QUIET
    };

    assertThatThrownBy(() -> Tier.shop(List.of(), properties))
        .rootCause()
        .hasMessageContaining("WRONGPASS");
  }

  @Test
  void theApplicationsOwnClientIsUsed() {
    try (var shop = Tier.shop(List.of(OwnClient.class))) {
      assertThat(shop.getBeansOfType(Heatsink.class)).containsOnlyKeys("client");
      shop.getBean(Catalogue.class).save(Product.of("own"));

      assertThat(Tier.redis("EXISTS", "products::own")).isEqualTo(":1\r\n");
    }
  }
}
