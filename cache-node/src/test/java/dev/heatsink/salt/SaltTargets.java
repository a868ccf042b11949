package dev.heatsink.salt;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.heatsink.fuzz.Target;
import java.util.List;

/** Salts' descriptions, for the fuzzer. */
public final class SaltTargets {
  public static final List<Target> ALL =
      List.of(
          Target.of(
              "salts",
              SaltTargets::description,
              "1 STRING 5f3a 0,16383 auto views:42",
              "1 ZSET g 7 manual a key with spaces",
              "1 HASH g , auto k"));

  private SaltTargets() {}

  private static void description(String text) {
    Salt salt;
    try {
      salt = Salt.parse(text);
    } catch (SaltException refused) {
      return;
    }
    assertEquals(salt, Salt.parse(salt.describe()));
    assertEquals(salt.key(), Salt.keyIn(text));
    assertTrue(salt.ways() > 0, "an add would have no sub-key to go to");
  }
}
