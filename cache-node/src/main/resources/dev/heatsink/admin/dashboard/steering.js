// What operators have overridden: rollout modes and pins.

import { html, showIfAny } from "./dom.js";
import { dateAndTime } from "./format.js";
import { badge, column, name, note, table } from "./widgets.js";

const OVERRIDE_COLUMNS = [
  column("Set by", ({ setBy }) => (setBy ? name(setBy) : "–")),
  column("Expires", ({ expiresAt }) => (expiresAt ? dateAndTime(expiresAt) : "never")),
];

const ROLLOUT_COLUMNS = [
  column("Prefix", ({ prefix }) => (prefix ? name(prefix) : note("every key")), "key"),
  column("Mode", ({ mode, source }) => [
    badge(mode, mode === "on" ? "good" : "warn"),
    note(source === "node" ? "on this node" : "on all nodes"),
  ]),
  ...OVERRIDE_COLUMNS,
];

const PIN_COLUMNS = [
  column("Key", ({ key }) => name(key), "key"),
  column("Override", ({ pinned }) => (pinned ? badge("pinned", "cool") : badge("unpinned", "warn"))),
  ...OVERRIDE_COLUMNS,
];

export function showSteering({ problem, rollout = [], pins = [] }) {
  showIfAny("steering", problem && html("p.trouble", problem), table(rollout, ROLLOUT_COLUMNS), table(pins, PIN_COLUMNS));
}
