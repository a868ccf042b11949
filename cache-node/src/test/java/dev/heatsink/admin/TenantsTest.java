package dev.heatsink.admin;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heatsink.core.resp.Key;
import dev.heatsink.heat.Rates;
import dev.heatsink.heat.Survey;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TenantsTest {
  private final Map<Key, Rates> prefixes = new HashMap<>();

  @ParameterizedTest
  @ValueSource(strings = {"product:", "rate_limit:", "userProfiles:", "app2:", "page-views:"})
  void aWordIsALabel(String prefix) {
    add(prefix, 100);

    assertThat(tenants(false)).containsOnlyKeys(prefix, Tenants.OTHER);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "ann@example.com:",
        "12345:",
        "e3b0c44298fc:",
        "xKqPzLmWtY:",
        "{ann}:",
        "a\n:"
      })
  void whatMayBeAnIdIsNot(String prefix) {
    add(prefix, 100);

    assertThat(tenants(false)).isEqualTo(Map.of(Tenants.OTHER, reads(100)));
  }

  @Test
  void onlyTheTenBusiestAreLabelsAndTheRestIsOther() {
    IntStream.rangeClosed(1, 20).forEach(i -> add("tenant:" + i + ":", 1000 + i));

    assertThat(tenants(true)).hasSize(11).containsKey("tenant:11:").doesNotContainKey("tenant:10:");
    assertThat(tenants(true).get(Tenants.OTHER)).isEqualTo(reads(10_055));
  }

  @Test
  void noneOfManySmallPrefixesIsALabel() {
    IntStream.range(0, 200).forEach(i -> add("app" + i + ":", 50));

    assertThat(tenants(true)).containsOnlyKeys(Tenants.OTHER);
  }

  private void add(String prefix, int reads) {
    prefixes.put(Key.of(prefix.getBytes(US_ASCII)), reads(reads));
  }

  private static Rates reads(int count) {
    return new Rates(count, 0, 0, 0, 0);
  }

  private Map<String, Rates> tenants(boolean keyLabels) {
    Survey none = Survey.NONE;
    Rates total = prefixes.values().stream().reduce(Rates.NONE, Rates::plus);
    return Tenants.of(
        new Survey(
            total,
            prefixes,
            prefixes,
            Map.of(),
            Map.of(),
            none.readLatencies(),
            none.writeLatencies(),
            List.of()),
        keyLabels);
  }
}
