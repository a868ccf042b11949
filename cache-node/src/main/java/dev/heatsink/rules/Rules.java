package dev.heatsink.rules;

import static dev.heatsink.rules.RuleException.require;

import dev.heatsink.origin.NamedOrigin;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All rules and moves. Any two rules are apart, or one lies within the other, and the narrower
 * wins. Only {@link #flip} changes where a key lives. It is immutable, and a change that cannot be
 * made throws {@link RuleException}.
 *
 * @param flips how many times keys have changed their origin
 */
public record Rules(long flips, List<Rule> rules, List<Move> moves) {
  public static final Rules NONE = new Rules(0, List.of(), List.of());
  private static final int MOST_RULES = 1024;

  public @Nullable Rule rule(Span keys) {
    return rules.stream().filter(rule -> rule.keys().equals(keys)).findAny().orElse(null);
  }

  public @Nullable Move move(Span keys) {
    return moves.stream().filter(move -> move.keys().equals(keys)).findAny().orElse(null);
  }

  /** Returns the move that has yet to flip. There is at most one. */
  public @Nullable Move underWay() {
    return moves.stream().filter(Move::isUnderWay).findAny().orElse(null);
  }

  /** Returns where these keys live, but for those that a narrower rule sends elsewhere. */
  public String originOf(Span keys) {
    Rule rule = narrowest(keys, Rule::origin);
    return rule == null ? NamedOrigin.DEFAULT : rule.origin();
  }

  /** Adds or changes a rule, and leaves its keys where they are. */
  public Rules withRule(Span keys, String group, String owner) {
    Rule old = rule(keys);
    return with(new Rule(keys, old == null ? "" : old.origin(), group, owner));
  }

  public Rules withoutRule(Span keys) {
    require(rule(keys) != null, "there is no rule for exactly these keys");
    require(move(keys) == null, "its keys are being moved; finish or abort that first");
    Rules rest = new Rules(flips, except(rules, Rule::keys, keys), moves);
    require(
        rest.originOf(keys).equals(originOf(keys)),
        "its keys live in '%s'; move them to '%s' first"
            .formatted(originOf(keys), rest.originOf(keys)));
    require(
        moves.stream().noneMatch(move -> move.keys().overlaps(keys)),
        "keys around it are being moved; finish or abort that first");
    return rest;
  }

  /** Adds a move, or replaces the one with its keys. */
  public Rules withMove(Move move) {
    List<Move> others = except(moves, Move::keys, move.keys());
    require(
        others.stream().noneMatch(other -> other.keys().overlaps(move.keys())),
        "some of these keys belong to another move; finish or abort that first");
    require(
        !move.isUnderWay() || others.stream().noneMatch(Move::isUnderWay),
        "another move is under way; let it end, resume it or abort it first");
    return new Rules(flips, rules, Stream.concat(others.stream(), Stream.of(move)).toList());
  }

  /** Ends a move. Its rule goes too, if that says nothing that a wider one does not. */
  public Rules withoutMove(Span keys) {
    List<Move> others = except(moves, Move::keys, keys);
    Rules rest = new Rules(flips, except(rules, Rule::keys, keys), others);
    Rule rule = rule(keys);
    boolean idle =
        rule != null && rule.group().isEmpty() && rest.originOf(keys).equals(originOf(keys));
    return idle ? rest : new Rules(flips, rules, others);
  }

  /** Puts a fenced move's new origin in charge. */
  public Rules flip(Move move) {
    Rule rule = rule(move.keys());
    if (rule == null || move.phase() != Move.Phase.FENCED) {
      throw new RuleException("the move is no longer fenced");
    }
    return new Rules(flips + 1, rules, moves)
        .with(new Rule(rule.keys(), move.to(), rule.group(), rule.owner()))
        .withMove(move.in(Move.Phase.MOVED, ""));
  }

  /** Returns the narrowest rule around these keys that has something to say about {@code part}. */
  @Nullable Rule narrowest(Span keys, Function<Rule, String> part) {
    Comparator<Rule> byWidth =
        (one, other) ->
            one.keys().equals(other.keys()) ? 0 : one.keys().contains(other.keys()) ? 1 : -1;
    return rules.stream()
        .filter(rule -> rule.keys().contains(keys) && !part.apply(rule).isEmpty())
        .min(byWidth)
        .orElse(null);
  }

  private Rules with(Rule rule) {
    Span keys = rule.keys();
    List<Rule> others = except(rules, Rule::keys, keys);
    require(others.size() < MOST_RULES, "there are " + MOST_RULES + " rules already");
    require(
        others.stream()
            .map(Rule::keys)
            .noneMatch(o -> o.overlaps(keys) && !o.contains(keys) && !keys.contains(o)),
        "the range overlaps another rule in part; it must lie within it, around it or beside it");
    return new Rules(flips, Stream.concat(others.stream(), Stream.of(rule)).toList(), moves);
  }

  private static <T> List<T> except(List<T> all, Function<T, Span> keysOf, Span keys) {
    return all.stream().filter(one -> !keysOf.apply(one).equals(keys)).toList();
  }
}
