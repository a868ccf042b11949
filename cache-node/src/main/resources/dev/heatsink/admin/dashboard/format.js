// Figures as text. A figure that the node could not get is null, and shows as a dash.

const formatter = (options) => {
  const format = new Intl.NumberFormat("en", options);
  return (value) => (Number.isFinite(value) ? format.format(value) : "–");
};

export const count = formatter({ maximumFractionDigits: 0 });
export const compact = formatter({ notation: "compact", maximumSignificantDigits: 3 });
export const percent = formatter({ style: "percent" });

const tenths = formatter({ minimumFractionDigits: 1, maximumFractionDigits: 1 });

export const skew = (ratio) => (ratio ? `${tenths(ratio)}×` : "–");

export function bytes(value) {
  const units = ["B", "kB", "MB", "GB"];
  const power = units.findLastIndex((unit, i) => i === 0 || value >= 1000 ** i);
  return `${(power === 0 ? count : tenths)(value / 1000 ** power)} ${units[power]}`;
}

export const plural = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;

export const time = (millis) => new Date(millis).toLocaleTimeString("en-GB");

export const dateAndTime = (millis) =>
  new Date(millis).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "medium" });
