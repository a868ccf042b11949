// Requests in against commands that reach the origin, now and over time.

import { show } from "./dom.js";
import { compact, count, percent, time } from "./format.js";
import uPlot from "./uplot.js";
import { figure } from "./widgets.js";

const HEIGHT = 190;
const TICK_MILLIS = [1, 2, 5, 10, 15, 30, 60, 120].map((seconds) => 1000 * seconds);
const FONT = "11px system-ui, sans-serif";
const box = document.getElementById("chart");

// A function, which uPlot calls at each drawing, so that the colours follow light and dark.
const colour = (variable) => () => getComputedStyle(box).getPropertyValue(variable);

const line = (tone) => ({ stroke: colour(`--${tone}`), fill: colour(`--${tone}-wash`), width: 2, points: { show: false } });

const axis = (options) => ({ stroke: colour("--muted"), font: FONT, ticks: { show: false }, ...options });

let latest;

const chart = new uPlot(
  {
    width: 0,
    height: HEIGHT,
    ms: 1,
    padding: [8, 24, 0, 0],
    legend: { show: false },
    cursor: { y: false, drag: { x: false, y: false } },
    scales: { y: { range: (_, least, most) => [0, Math.max(10, 1.1 * most)] } },
    series: [{}, line("hot"), line("cool")],
    axes: [
      axis({ size: 26, space: 90, incrs: TICK_MILLIS, grid: { show: false }, values: (_, moments) => moments.map(time) }),
      axis({ size: 44, grid: { stroke: colour("--line"), width: 1 }, values: (_, rates) => rates.map(compact) }),
    ],
    hooks: { setCursor: [() => latest && showTotals()] },
  },
  [[], [], []],
  box,
);

new ResizeObserver(() => chart.setSize({ width: box.clientWidth, height: HEIGHT })).observe(box);

export function showTraffic(tier) {
  latest = tier;
  const fields = ["at", "requestsPerSecond", "originCommandsPerSecond"];
  chart.setData(fields.map((field) => tier.history.map((moment) => moment[field])));
  showTotals();
}

/** Shows the moment under the pointer, or else the present. */
function showTotals() {
  const pointedAt = latest.history[chart.cursor.idx];
  const { requestsPerSecond: requests, originCommandsPerSecond: commands } = pointedAt ?? latest;
  show(
    "totals",
    figure("Requests in", count(requests), "hot"),
    figure("Reach the origin", count(commands), "cool"),
    figure("Kept off it", percent(requests > 0 ? Math.max(0, 1 - commands / requests) : null)),
    pointedAt && figure("At", time(pointedAt.at)),
  );
}
