// Addresses are relative, so that the page works under any path of a proxy.

const TIMEOUT_MS = 8000;

/** Parameters that are null, undefined or empty are left out. */
export function address(path, parameters = {}) {
  const given = Object.entries(parameters).filter(([, value]) => (value ?? "") !== "");
  const query = new URLSearchParams(given).toString().replaceAll("%2F", "/");
  return query ? `${path}?${query}` : path;
}

/** The server answered with an error. The message is the server's. */
export class Refusal extends Error {}

/** Returns the response's JSON. Throws a Refusal, or the network's error. */
export async function get(path, parameters) {
  const controller = new AbortController();
  const timer = setTimeout(() => controller.abort(), TIMEOUT_MS);
  try {
    const response = await fetch(address(path, parameters), { signal: controller.signal });
    if (!response.ok) throw new Refusal((await response.json()).message);
    return await response.json();
  } finally {
    clearTimeout(timer);
    controller.abort();
  }
}

/** Spreads out what a whole audience would otherwise do at once. */
export const jittered = (milliseconds) => milliseconds * (0.5 + Math.random());
