// The tier's hot keys.

import { html, show } from "./dom.js";
import { bytes, count, percent } from "./format.js";
import { caller, column, name, note, numbers, sparkline, table, treatment } from "./widgets.js";

const MOST_CALLERS = 3;

const COLUMNS = [
  column("Key", (key) => name(key.key), "key"),
  numbers("Reads/s", (key) => count(key.readsPerSecond)),
  numbers("Writes/s", (key) => count(key.writesPerSecond)),
  numbers("Bytes/s", (key) => bytes(key.bytesPerSecond)),
  column("Last minute", (key) => sparkline(key.history)),
  column("Callers", (key) => key.callers.slice(0, MOST_CALLERS).map(callerWithShare), "callers"),
  column("Treatment", (key) => [treatment(key.treatment), note(key.why)], "prose"),
];

function callerWithShare(one) {
  return html("div", caller(one), note(` ${percent(one.share)}`));
}

export function showKeys(tier) {
  show("keys", table(tier.hotKeys, COLUMNS, "No key is hot."));
}
