// The three answers that someone who was paged needs first.

import { html, show } from "./dom.js";
import { bytes, count, percent, plural } from "./format.js";
import { caller, name } from "./widgets.js";

// The node cuts its lists off at these lengths.
const MOST_KEYS = 50;
const MOST_CALLERS = 8;
const atLeast = (list, most) => (list.length < most ? "" : "at least ");

const answer = (question, main, detail) =>
  html("div", html("h2", question), html("p.answer", main), html("p.note", detail));

export function showHeadline(tier) {
  const [hottest] = tier.hotKeys;
  document.getElementById("headline").classList.toggle("heated", hottest !== undefined);
  show("headline", hottest ? aboutKey(hottest, tier) : aboutCalm(tier));
}

function aboutKey(key, { hotKeys, prefixes }) {
  const [first, ...rest] = key.callers;
  const rates = [
    key.readsPerSecond > 0 && `${count(key.readsPerSecond)} reads`,
    key.writesPerSecond > 0 && `${count(key.writesPerSecond)} writes`,
  ].filter(Boolean);
  return [
    answer("What is hot", name(key.key), [
      `${rates.join(", ") || "No requests"} and ${bytes(key.bytesPerSecond)} a second.`,
      hotKeys.length > 1 && ` The hottest of ${atLeast(hotKeys, MOST_KEYS)}${count(hotKeys.length)} keys.`,
      busiestOf(prefixes),
    ]),
    first
      ? answer("Who sends it", caller(first), [
          `${percent(first.share)} of its requests`,
          rest.length > 0 &&
            `, ahead of ${atLeast(key.callers, MOST_CALLERS)}${plural(rest.length, "other caller")}`,
          ".",
        ])
      : answer("Who sends it", "Not known yet", "None of its callers has been sampled."),
    answer("What Heatsink does", html("span.treatment", key.treatment), key.why),
  ];
}

/** A giant tenant trips no key's count, so its prefix is named whether or not a key is hot. */
function busiestOf([prefix]) {
  return prefix && [" The busiest prefix is ", name(prefix.name), ` with ${percent(prefix.share)}.`];
}

function aboutCalm({ prefixes, users: [user], requestsPerSecond, originCommandsPerSecond }) {
  return [
    answer("What is hot", "No key is hot", busiestOf(prefixes)),
    user
      ? answer("Who sends most", name(user.name), `${percent(user.share)} of requests.`)
      : answer("Who sends most", "Nobody", "No requests are coming in."),
    answer(
      "What Heatsink does",
      "Watching",
      `${count(requestsPerSecond)} requests a second become ${count(originCommandsPerSecond)} commands at the origin.`,
    ),
  ];
}
