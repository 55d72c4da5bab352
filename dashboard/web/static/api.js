// Addresses are relative, so that the page works under any path of a proxy.

const TIMEOUT_MS = 8000;

/** Parameters that are null, undefined or empty are left out. */
export function address(path, parameters = {}) {
  const given = Object.entries(parameters).filter(([, value]) => (value ?? "") !== "");
  const query = new URLSearchParams(given).toString().replaceAll("%2F", "/");
  return query ? `${path}?${query}` : path;
}

/** The server answered with an error, whose message this has. */
export class Refusal extends Error {}

/** Gives `read` the response. Throws a Refusal, or whatever the network does. */
export async function request(url, read) {
  const controller = new AbortController();
  const timer = setTimeout(() => controller.abort(), TIMEOUT_MS);
  try {
    const response = await fetch(url, { signal: controller.signal });
    if (!response.ok) throw new Refusal((await response.json()).message);
    return await read(response);
  } finally {
    clearTimeout(timer);
    controller.abort();
  }
}

export const get = (path, parameters) => request(address(path, parameters), (response) => response.json());

/** Spreads out what a whole audience would otherwise do at once. */
export const jittered = (milliseconds) => milliseconds * (0.5 + Math.random());
