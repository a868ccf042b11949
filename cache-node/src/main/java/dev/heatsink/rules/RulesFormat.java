package dev.heatsink.rules;

import io.vertx.core.json.JsonObject;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;

/** The rules as JSON, in which a key has one char for each byte. */
final class RulesFormat {
  static final String VERSION = "1";

  private RulesFormat() {}

  static String encode(Rules rules) {
    return new JsonObject()
        .put("flips", rules.flips())
        .put("rules", rules.rules().stream().map(RulesFormat::encode).toList())
        .put("moves", rules.moves().stream().map(RulesFormat::encode).toList())
        .encode();
  }

  static Rules decode(String text) {
    try {
      JsonObject json = new JsonObject(text);
      return new Rules(
          json.getLong("flips"),
          each(json, "rules", RulesFormat::rule),
          each(json, "moves", RulesFormat::move));
    } catch (RuntimeException damaged) { // not JSON, or a field is missing, mistyped or invalid
      throw new RuleException("its copy of the rules is damaged");
    }
  }

  private static JsonObject encode(Rule rule) {
    return encode(rule.keys())
        .put("origin", rule.origin())
        .put("group", rule.group())
        .put("owner", rule.owner());
  }

  private static JsonObject encode(Move move) {
    return encode(move.keys())
        .put("id", move.id())
        .put("source", move.from())
        .put("target", move.to())
        .put("phase", move.phase().name())
        .put("mover", move.mover())
        .put("back", move.back());
  }

  private static JsonObject encode(Span keys) {
    return new JsonObject().put("from", keys.from()).put("until", keys.until());
  }

  private static Rule rule(JsonObject json) {
    return new Rule(span(json), text(json, "origin"), text(json, "group"), text(json, "owner"));
  }

  private static Move move(JsonObject json) {
    return new Move(
        text(json, "id"),
        span(json),
        text(json, "source"),
        text(json, "target"),
        Move.Phase.valueOf(text(json, "phase")),
        text(json, "mover"),
        json.getBoolean("back"));
  }

  private static Span span(JsonObject json) {
    return new Span(text(json, "from"), text(json, "until"));
  }

  private static <T> List<T> each(JsonObject json, String name, Function<JsonObject, T> decoder) {
    return json.getJsonArray(name).stream().map(JsonObject.class::cast).map(decoder).toList();
  }

  private static String text(JsonObject json, String name) {
    return Objects.requireNonNull(json.getString(name));
  }
}
