package dev.heatsink.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heatsink.rules.Move.Phase;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class RulesTest {
  @Test
  void theLongestPrefixWins() {
    Random random = new Random(1);
    for (int trial = 0; trial < 50; trial++) {
      Rules rules = Rules.NONE;
      Map<String, String> origins = new HashMap<>(Map.of("", "default"));
      for (int i = 0; i < 8; i++) {
        String prefix = word(random, 1 + random.nextInt(3));
        origins.put(prefix, "origin" + i);
        rules =
            moved(rules, Span.ofPrefix(prefix), "origin" + i).withoutMove(Span.ofPrefix(prefix));
      }
      KeyMap map = new KeyMap(RulesFormat.decode(RulesFormat.encode(rules)));
      for (int i = 0; i < 100; i++) {
        String key = word(random, random.nextInt(5));
        String longest =
            origins.keySet().stream()
                .filter(key::startsWith)
                .max(Comparator.comparing(String::length))
                .get();
        assertThat(map.find(key).origin()).isEqualTo(origins.get(longest));
      }
    }
  }

  @Test
  void aRangeHasItsFirstKeyAndNotItsEnd() {
    KeyMap map = new KeyMap(moved(Rules.NONE, new Span("user:2", "user:25"), "big"));

    assertThat(map.find("user:1999").origin()).isEqualTo("default");
    assertThat(map.find("user:2").origin()).isEqualTo("big");
    assertThat(map.find("user:2499").origin()).isEqualTo("big");
    assertThat(map.find("user:25").origin()).isEqualTo("default");
    assertThat(map.find("user:2\u00fflease:abcd").origin())
        .as("a lease, with its key")
        .isEqualTo("big");
    assertThat(new Span("user:2", "user:25").commonPrefix()).isEqualTo("user:2");
    assertThat(new Span("a", "c").commonPrefix()).isEmpty();
  }

  @Test
  void aMoveLeavesTheKeysOfNarrowerRulesAndTheNodesOwn() {
    Span narrow = Span.ofPrefix("h:vip:");
    Rules rules = moved(Rules.NONE, narrow, "vip").withoutMove(narrow);
    rules =
        moved(
            rules.withRule(Span.ofPrefix("h:grouped:"), "edge", "ann"), Span.ofPrefix("h"), "big");
    KeyMap map = new KeyMap(rules);

    assertThat(map.keysOf(rules.moves().getFirst()))
        .accepts("h:1", "h:grouped:1")
        .rejects("h:vip:1", "heatsink:directory", "i");
    assertThat(map.find("h:grouped:1").origin()).isEqualTo("big");
    assertThat(map.find("h:grouped:1").group()).isEqualTo("edge");
  }

  @Test
  void noChangeButAFlipPointsKeysElsewhere() {
    Span keys = Span.ofPrefix("t:");
    Rules rules = moved(Rules.NONE, keys, "big").withoutMove(keys);

    assertThat(rules.withRule(keys, "edge", "bob").originOf(keys)).isEqualTo("big");
    assertThatThrownBy(() -> rules.withoutRule(keys))
        .hasMessageContaining("move them to 'default' first");
    assertThatThrownBy(() -> rules.withRule(new Span("t:5", "u"), "", "bob"))
        .hasMessageContaining("overlaps");
    assertThatThrownBy(
            () -> rules.flip(new Move("1", keys, "big", "default", Phase.COPYING, "", false)))
        .hasMessageContaining("no longer fenced");
  }

  @Test
  void spansThatCannotBeMeantAreRefused() {
    assertThatThrownBy(() -> Span.ofPrefix("")).hasMessageContaining("cannot be empty");
    assertThatThrownBy(() -> Span.ofPrefix("t:*")).hasMessageContaining("leave out the *");
    assertThatThrownBy(() -> new Span("b", "a")).hasMessageContaining("end after it begins");
  }

  private static Rules moved(Rules rules, Span keys, String to) {
    Move move = new Move(to, keys, rules.originOf(keys), to, Phase.FENCED, "mover", false);
    return rules.withRule(keys, "", "ann").withMove(move).flip(move);
  }

  private static String word(Random random, int length) {
    StringBuilder word = new StringBuilder();
    random.ints(length, 0, 4).forEach(letter -> word.append("\0a\u0080\u00ff".charAt(letter)));
    return word.toString();
  }
}
