// The small parts that several panels share.

import { html, svg } from "./dom.js";
import { percent } from "./format.js";

/** A name that a user chose. It is isolated, so right-to-left text cannot reorder its neighbours. */
export const name = (text) => (text === "" ? note("(empty)") : html("bdi.name", text));

export const note = (...content) => html("span.note", content);

/** The tone is one of "hot", "cool", "good", "warn" and "bad". */
export const badge = (text, tone = "plain") => html(`span.badge.${tone}`, text);

const TREATMENT_TONES = { pinned: "cool", copied: "cool", combined: "good", salted: "good" };

export const treatment = (text) => badge(text, TREATMENT_TONES[text] ?? "warn");

/** A directory's version, marked if it is not yet the current one. */
export function version(known, current) {
  if (known == null) {
    return "–";
  }
  return known < current ? badge(`v${known}, behind`, "warn") : `v${known}`;
}

export const caller = ({ user, client, host }) => [
  client ? [name(client), note(" as ")] : null,
  name(user),
  note(" on "),
  name(host),
];

export function bar(share, label = percent(share)) {
  const width = `${Math.min(100, Math.max(0, 100 * share || 0))}%`;
  return html("span.bar", svg("svg", { "aria-hidden": true }, svg("rect", { width, height: "100%" })), html("span", label));
}

export function sparkline(values) {
  const top = Math.max(1, ...values);
  const points = values.map((value, i) => `${i},${(20 - (19 * value) / top).toFixed(1)}`).join(" ");
  const last = Math.max(1, values.length - 1);
  return svg(
    "svg",
    { class: "sparkline", viewBox: `0 0 ${last} 20`, preserveAspectRatio: "none", "aria-hidden": true },
    svg("polygon", { points: `0,20 ${points} ${last},20` }),
    svg("polyline", { points }),
  );
}

export const figure = (label, value, tone = "plain") =>
  html(`div.figure.${tone}`, html("span.label", label), html("strong", value));

/** Columns of a table: a heading, and how to get a row's cell. */
export const column = (heading, cell, kind = "text") => ({ heading, cell, kind });
export const numbers = (heading, cell) => column(heading, cell, "number");

/** A table, or `otherwise` if there are no rows. A narrow screen stacks each row, with its labels. */
export function table(rows, columns, otherwise = null) {
  if (rows.length === 0) {
    return otherwise && html("p.note", otherwise);
  }
  const cellOf = (row, { heading, cell, kind }) => {
    const element = html(`td.${kind}`, cell(row));
    element.dataset.label = heading;
    return element;
  };
  return html(
    "table",
    html("thead", html("tr", columns.map(({ heading, kind }) => html(`th.${kind}`, heading)))),
    html("tbody", rows.map((row) => html("tr", columns.map((each) => cellOf(row, each))))),
  );
}
