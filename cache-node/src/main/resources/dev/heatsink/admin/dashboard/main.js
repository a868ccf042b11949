// Asks the node for its figures once a second, and says so when it cannot get them.

import { forgetToken, keepToken, read, Refusal } from "./api.js";
import { html, show } from "./dom.js";
import { plural, time } from "./format.js";
import { showHeadline } from "./headline.js";
import { showKeys } from "./keys.js";
import { showRing } from "./ring.js";
import { showRules } from "./rules.js";
import { showShares } from "./shares.js";
import { showSteering } from "./steering.js";
import { showTraffic } from "./traffic.js";
import { name } from "./widgets.js";

const PERIOD_MILLIS = 1000;
const main = document.querySelector("main");
const login = document.getElementById("login");

let answeredAt = null;

while (true) {
  const nextRound = new Promise((resolve) => setTimeout(resolve, PERIOD_MILLIS));
  try {
    await refresh();
  } catch (failure) {
    if (failure.status === 401) {
      await askForToken();
      continue;
    }
    showOutage(failure);
  }
  await nextRound;
  await new Promise(requestAnimationFrame); // waits while the tab is hidden
}

async function refresh() {
  const problems = [];
  const [tier, steering, rules] = await Promise.all([
    read("api/tier"),
    readExtra("api/steering", problems),
    readExtra("api/rules", problems),
  ]);
  answeredAt = Date.now();
  main.hidden = false;
  show("tier", "tier ", name(tier.tier), ` · ${plural(tier.nodes.length, "node")} · directory v${tier.version}`);
  [showHeadline, showTraffic, showRing, showKeys, showShares].forEach((panel) => panel(tier));
  showSteering(steering);
  showRules(rules);
  showState("live", [...problemsOf(tier), ...problems]);
}

function problemsOf({ problem, nodes }) {
  const silent = nodes.filter((node) => node.problem);
  const unready = nodes.filter((node) => node.notReady && !node.draining);
  return [
    problem && `This node cannot use the directory: ${problem}`,
    silent.length > 0 && `The figures lack the details of ${plural(silent.length, "node")}: ${silent[0].problem}`,
    unready.length > 0 && `Not ready, on ${plural(unready.length, "node")}: ${unready[0].notReady}`,
    ...nodes.flatMap((node) => (node.warnings ?? []).map((warning) => `${node.address} ${warning}`)).slice(0, 5),
  ].filter(Boolean);
}

/** The main figures are shown even if one of these fails. A proxy may not pass them on at all. */
async function readExtra(path, problems) {
  try {
    return await read(path);
  } catch (failure) {
    if (failure.status !== 404) {
      problems.push(failure instanceof Refusal ? failure.message : `/${path} does not answer.`);
    }
    return {};
  }
}

function showOutage(failure) {
  const what = failure instanceof Refusal ? "gives no figures" : "is not answering";
  const age = answeredAt ? `The figures below are from ${time(answeredAt)}. ` : "";
  const message = [
    html("strong", `The node at ${location.host} ${what}. `),
    `${age}This page keeps trying; any other node's admin port shows the same tier.`,
    html("div", failure.message),
  ];
  showState("offline", [message]);
}

function showState(state, problems) {
  document.body.dataset.state = state;
  show("state", state);
  show("problems", problems.map((problem) => html("div", problem)));
}

async function askForToken() {
  const field = document.getElementById("token");
  show("login-reason", forgetToken() ? "The node refused that token. Try another:" : "This node shows its figures only with the admin token:");
  showState("locked", []);
  main.hidden = true;
  login.hidden = false;
  field.focus();
  await new Promise((resolve) => {
    login.onsubmit = (event) => {
      event.preventDefault();
      resolve();
    };
  });
  keepToken(field.value.trim());
  login.reset();
  login.hidden = true;
}
