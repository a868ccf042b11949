// The ring, its nodes, and the SDK instances that follow it.

import { html, show, svg } from "./dom.js";
import { compact, count, plural, skew } from "./format.js";
import { badge, bar, column, name, note, numbers, table, version } from "./widgets.js";

const COLOURS = 8;
const INNER_RADIUS = 52;
const THINNEST = 7;
const THICKEST = 46;
const GAP = 0.005;
const MOST_IN_LEGEND = 8;
const MOST_SDKS_NAMED = 12;

export function showRing(tier) {
  const nodes = tier.nodes.map((node, i) => ({ ...node, colour: `node-${i % COLOURS}` }));
  show("ring", drawing(nodes, tier.nodeSkew), legend(nodes));
  show("nodes", table(nodes, nodeColumns(tier.version), "This node has not seen the directory."));
  show("sdks", table(byVersion(tier.sdks), sdkColumns(tier.version), "No SDK instance is connected."));
}

const rateOf = (node) => node.requestsPerSecond ?? 0;

const labelled = (node) => [html(`span.dot.${node.colour}`), name(node.address)];

function drawing(nodes, nodeSkew) {
  const slots = nodes.reduce((sum, node) => sum + node.slots, 0);
  const busiest = Math.max(1, ...nodes.map(rateOf));
  let start = 0;
  const arcs = nodes.filter((node) => node.slots > 0).map((node) => {
    const share = node.slots / slots;
    start += share;
    return arc(node, start - share, share, THINNEST + ((THICKEST - THINNEST) * rateOf(node)) / busiest);
  });
  return svg(
    "svg",
    { viewBox: "-100 -100 200 200", role: "img", "aria-label": `The busiest node has ${skew(nodeSkew)} the mean` },
    svg("circle", { class: "track", r: INNER_RADIUS + THICKEST / 2, "stroke-width": THICKEST }),
    svg("g", { transform: "rotate(-90)" }, arcs),
    svg("text", { class: "skew", y: 4 }, skew(nodeSkew)),
    svg("text", { y: 21 }, "busiest ÷ mean"),
  );
}

/** One dash of a circle whose length counts as 1. */
function arc(node, start, share, thickness) {
  return svg(
    "circle",
    {
      class: `arc ${node.colour}`,
      r: INNER_RADIUS + thickness / 2,
      pathLength: 1,
      "stroke-width": thickness,
      "stroke-dasharray": `${Math.max(share / 2, share - GAP)} 1`,
      "stroke-dashoffset": -start,
    },
    svg("title", {}, `${node.address}: ${plural(node.slots, "slot")}, ${count(node.requestsPerSecond)} requests a second`),
  );
}

function legend(nodes) {
  const busiest = new Set([...nodes].sort((a, b) => rateOf(b) - rateOf(a)).slice(0, MOST_IN_LEGEND));
  return html(
    "ul",
    nodes
      .filter((node) => busiest.has(node))
      .map((node) => html("li", html("span", labelled(node)), note(`${compact(node.requestsPerSecond)}/s`))),
  );
}

const nodeColumns = (current) => [
  column("Node", (node) => [
    labelled(node),
    node.zone ? badge(node.zone) : null,
    node.leader && badge("leader"),
    node.draining && badge("draining", "warn"),
    node.notReady && html("div.trouble", `Not ready: ${node.notReady}`),
    node.problem && html("div.trouble", node.problem),
  ]),
  numbers("Slots", (node) => count(node.slots)),
  numbers("Requests/s", (node) => count(node.requestsPerSecond)),
  column("Load", (node) => bar(node.load)),
  numbers("Directory", (node) => version(node.directoryVersion, current)),
];

/** Oldest first, since the instances that lag are the ones to look at. */
function byVersion(sdks) {
  return [...new Set(sdks.map((sdk) => sdk.directoryVersion))]
    .sort((a, b) => a - b)
    .map((known) => ({ known, instances: sdks.filter((sdk) => sdk.directoryVersion === known) }));
}

const sdkColumns = (current) => [
  column("Directory", ({ known }) => version(known, current), "short"),
  column("Instances", ({ instances }) => count(instances.length), "short"),
  column("Clients", ({ instances }) => [
    instances.slice(0, MOST_SDKS_NAMED).map((sdk) => badge([sdk.client ? [name(sdk.client), " "] : null, name(sdk.address)])),
    instances.length > MOST_SDKS_NAMED && note(` and ${count(instances.length - MOST_SDKS_NAMED)} more`),
  ], "prose"),
];
