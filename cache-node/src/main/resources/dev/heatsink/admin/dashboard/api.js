// Reads the node's API. Paths are relative, so the page also works under a proxy's prefix.

const TIMEOUT_MILLIS = 4000;
const TOKEN = "heatsink-admin-token";

/** The node answered, but not with the figures. */
export class Refusal extends Error {
  constructor(path, status, text) {
    super(`/${path} answered ${status}: ${text.split("\n")[0].slice(0, 200)}`);
    this.status = status;
  }
}

export async function read(path) {
  const token = sessionStorage.getItem(TOKEN);
  const response = await fetch(path, {
    headers: token ? { Authorization: `Bearer ${token}` } : {},
    redirect: "error",
    signal: AbortSignal.timeout(TIMEOUT_MILLIS),
  });
  if (!response.ok) {
    throw new Refusal(path, response.status, await response.text());
  }
  return response.json();
}

export function keepToken(token) {
  sessionStorage.setItem(TOKEN, token);
}

/** Returns whether there was one. */
export function forgetToken() {
  const had = sessionStorage.getItem(TOKEN) !== null;
  sessionStorage.removeItem(TOKEN);
  return had;
}
