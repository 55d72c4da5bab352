// The projector's QR code, which opens on a phone what is on the screen.

import { address, get } from "./api.js";
import { byId, setText } from "./dom.js";

const REFRESH_MS = 30000;
const RETRY_MS = 2000;

let [shown, timer] = [null, 0];

/** `choice` has the board and any season. */
export function showLink(choice) {
  if (JSON.stringify(choice) === JSON.stringify(shown)) return;
  shown = choice;
  refresh(choice);
}

async function refresh(choice) {
  const found = await get("api/link", choice).catch(() => null);
  if (choice !== shown) return;
  clearTimeout(timer);
  timer = setTimeout(refresh, found ? REFRESH_MS : RETRY_MS, choice);
  if (!found) return;
  setText(byId("invitation"), found.is_local ? "Only on this computer" : "Scan to follow");
  setText(byId("link"), found.url.replace(/^https?:\/\/|\/$/g, ""));
  // `for` only makes the browser fetch the picture again when the address has changed.
  const source = address("qr.svg", { ...choice, for: found.url });
  if (byId("qr").getAttribute("src") !== source || !byId("qr").naturalWidth) byId("qr").src = source;
}
