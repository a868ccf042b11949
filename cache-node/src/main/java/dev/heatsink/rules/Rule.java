package dev.heatsink.rules;

/**
 * What holds for some keys of database 0. Where a part is empty, the next wider rule decides.
 *
 * @param origin the name of the origin that has them
 * @param group the name of the tier whose nodes should serve them
 * @param owner who answers for the rule
 */
public record Rule(Span keys, String origin, String group, String owner) {
  public Rule {
    RuleException.require(
        group.matches("[\\w.-]{0,64}"),
        "a group is the name of a tier: up to 64 letters, digits, dots, dashes or underscores");
    RuleException.require(
        !owner.isBlank() && owner.length() <= 128, "a rule needs an owner, of up to 128 bytes");
  }
}
