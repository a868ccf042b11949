// The directory's rules, and the moves of keys between origins.

import { html, showIfAny } from "./dom.js";
import { count } from "./format.js";
import { badge, bar, column, name, note, numbers, table, version } from "./widgets.js";

const nameOr = (text, otherwise) => (text ? name(text) : note(otherwise));

const shouldBeZero = (number) => (number > 0 ? badge(count(number), "bad") : count(number));

const MOVE_COLUMNS = [
  column("Moving", (move) => [name(move.keys), html("div.note", name(move.from), " → ", name(move.to))], "key"),
  column("Phase", (move) => [
    badge(move.phase, move.failure || move.phase === "aborting" ? "bad" : "cool"),
    note(move.step),
    move.failure && html("div.trouble", `Stopped: ${move.failure}`),
  ], "prose"),
  column("Progress", (move) => bar(move.done < 0 ? null : move.done)),
  numbers("Copied", (move) => count(move.copied)),
  numbers("Lag", (move) => count(move.lag)),
  numbers("Mismatches", (move) => shouldBeZero(move.mismatches)),
  numbers("Stray writes", (move) => shouldBeZero(move.strayWrites)),
];

const RULE_COLUMNS = [
  column("Rule for", (rule) => name(rule.keys), "key"),
  column("Origin", (rule) => nameOr(rule.origin, "default")),
  column("Node group", (rule) => nameOr(rule.group, "any")),
  column("Owner", (rule) => nameOr(rule.owner, "–")),
];

export function showRules({ version: current, problem, rules = [], moves = [], nodes = [] }) {
  showIfAny(
    "rules",
    problem && html("p.trouble", problem),
    table(moves, MOVE_COLUMNS),
    nodes.length > 0 &&
      html(
        "p.confirmations",
        note(`The rules are at v${current}. Nodes have confirmed:`),
        nodes.map((node) => html("span", name(node.address), " ", version(node.version, current))),
      ),
    table(rules, RULE_COLUMNS),
  );
}
