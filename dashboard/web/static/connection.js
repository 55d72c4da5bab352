// Keeps a stream open, and says whether what is on screen is current.

import { address, jittered, Refusal, request } from "./api.js";

// The server sends a frame at least every four seconds.
const SILENCE_MS = 9000;
const FIRST_RETRY_MS = 500;
const LAST_RETRY_MS = 4000;

export class Connection {
  /** `onStatus` gets "live", "outdated", "stale" or "paused", the seconds since the data was current, and any cause. */
  constructor(onFrame, onStatus) {
    Object.assign(this, { onFrame, onStatus, url: null, source: null, timer: 0, retryMs: FIRST_RETRY_MS });
    Object.assign(this, { state: "connecting", cause: "", currentAt: null, heardAt: Date.now() });
    setInterval(() => this.check(), 500);
    addEventListener("online", () => this.state === "stale" && this.url && this.connect());
  }

  open(parameters) {
    const url = address("api/stream", parameters);
    if (url === this.url) return;
    if (this.url === null) this.heardAt = Date.now();
    this.url = url;
    this.connect();
  }

  /** Silence counts from the last frame of any stream, since a projector opens a new one for each page. */
  check() {
    if (this.state === "stale") this.report("stale", this.cause);
    else if (this.url && Date.now() - this.heardAt > SILENCE_MS) this.report("stale");
  }

  pause() {
    this.disconnect();
    this.url = null;
    this.report("paused");
  }

  /** For a failure of another request, while there is no stream yet. */
  fail(error) {
    this.report("stale", error instanceof Refusal ? error.message : "");
  }

  connect() {
    this.disconnect();
    const source = new EventSource(this.url);
    this.source = source;
    source.onmessage = (event) => this.receive(JSON.parse(event.data));
    // A browser gives up for good on any refusal, and retries the rest in step with every other browser.
    source.onerror = () => this.retry(source.readyState === EventSource.CLOSED);
    this.expectFrame();
  }

  disconnect() {
    clearTimeout(this.timer);
    this.source?.close();
    this.source = null;
  }

  expectFrame() {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.retry(false), SILENCE_MS);
  }

  receive(frame) {
    this.expectFrame();
    this.retryMs = FIRST_RETRY_MS;
    this.heardAt = Date.now();
    this.currentAt = this.heardAt - frame.age * 1000;
    if (frame.stale) this.report("stale", "the Redis server is not answering");
    else this.report(frame.outdated ? "outdated" : "live");
    this.onFrame(frame);
  }

  retry(wasRefused) {
    this.disconnect();
    this.timer = setTimeout(() => this.connect(), jittered(this.retryMs));
    this.retryMs = Math.min(LAST_RETRY_MS, this.retryMs * 2);
    this.report("stale", wasRefused ? this.cause : "");
    if (!wasRefused) return;
    // An EventSource does not pass on the server's reason.
    const url = this.url;
    request(url, () => {}).catch((error) => url === this.url && this.state === "stale" && this.fail(error));
  }

  report(state, cause = "") {
    Object.assign(this, { state, cause });
    this.onStatus(state, this.currentAt && (Date.now() - this.currentAt) / 1000, cause);
  }
}
