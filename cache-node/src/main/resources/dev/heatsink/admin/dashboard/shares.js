// How the requests divide among prefixes, users and the origin's primaries.

import { show } from "./dom.js";
import { bytes, count, skew } from "./format.js";
import { bar, column, name, numbers, table } from "./widgets.js";

const QUIET = "No requests are coming in.";

/** The busiest, and whatever else has a share that does not round to nothing. */
const isNotable = (usage, rank) => rank === 0 || usage.share >= 0.005;

const usageColumns = (heading) => [
  column(heading, (usage) => name(usage.name), "key"),
  numbers("Reads/s", (usage) => count(usage.readsPerSecond)),
  numbers("Writes/s", (usage) => count(usage.writesPerSecond)),
  numbers("Bytes/s", (usage) => bytes(usage.bytesPerSecond)),
  column("Share", (usage) => bar(usage.share)),
];

const primaryColumns = (allCommands) => [
  column("Primary", (primary) => name(primary.address)),
  numbers("Asked for/s", (primary) => count(primary.requestsPerSecond)),
  numbers("Sent to it/s", (primary) => count(primary.commandsPerSecond)),
  column("Share sent", (primary) => bar(primary.commandsPerSecond / allCommands)),
];

export function showShares({ prefixes, users, primaries, primarySkew }) {
  const allCommands = primaries.reduce((sum, primary) => sum + primary.commandsPerSecond, 0);
  show("prefixes", table(prefixes.filter(isNotable), usageColumns("Prefix"), QUIET));
  show("users", table(users.filter(isNotable), usageColumns("User"), QUIET));
  show("primaries", table(primaries, primaryColumns(allCommands), QUIET));
  show("primary-skew", `the busiest has ${skew(primarySkew)} the mean`);
}
