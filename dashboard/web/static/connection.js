// Keeps frames coming, by a stream or else by polls, and says whether what is on screen is current.

import { address, get, jittered, Refusal } from "./api.js";

// The server sends a frame at once, and then at least every four seconds.
const FIRST_FRAME_MS = 2000;
const SILENCE_MS = 9000;
const FIRST_RETRY_MS = 500;
/** The longest wait for a retry, as a number of polls. */
const LAST_RETRY = 4;
/** How long a page polls before it tries a stream again. */
const POLLING_MS = 300000;
/** A browser has six connections to one server for all its pages, and needs some to load a further page. */
const MOST_STREAMS = 4;

export class Connection {
  /** `onStatus` gets "live", "outdated", "stale" or "paused", the seconds since the data was current, and any cause. */
  constructor(onFrame, onStatus, pollMs = 1000) {
    Object.assign(this, { onFrame, onStatus, url: null, source: null, timer: 0, retryMs: FIRST_RETRY_MS });
    Object.assign(this, { state: "connecting", cause: "", currentAt: null, heardAt: Date.now() });
    /** A late answer to an earlier `attempt` is ignored. */
    Object.assign(this, { pollMs, pollsUntil: 0, attempt: 0 });
    this.pages = new BroadcastChannel("streams");
    this.pages.onmessage = (event) => this.countStreams(event.data);
    setInterval(() => this.check(), 500);
    addEventListener("online", () => this.state === "stale" && this.url && this.connect());
  }

  open(parameters) {
    const url = address("api/stream", parameters);
    if (url === this.url) return;
    if (this.url === null) this.heardAt = Date.now();
    Object.assign(this, { url, parameters });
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

  /** For a failure of any request. */
  fail(error) {
    this.report("stale", error instanceof Refusal ? error.message : "");
  }

  connect() {
    this.disconnect();
    if (Date.now() < this.pollsUntil) return void this.poll();
    this.pollsUntil = 0;
    this.source = new EventSource(this.url);
    let hasDelivered = false;
    this.source.onmessage = (event) => {
      hasDelivered = true;
      this.attempt += 1;
      this.after(SILENCE_MS, () => this.retry());
      this.receive(JSON.parse(event.data));
    };
    // A browser gives up for good on any refusal, and retries the rest in step with every other browser.
    this.source.onerror = () => {
      if (hasDelivered) return this.retry();
      this.disconnect();
      this.poll();
    };
    this.after(FIRST_FRAME_MS, () => this.poll());
    Object.assign(this, { question: Math.random(), otherStreams: 0 });
    this.pages.postMessage({ question: this.question });
  }

  /** A page that opens a stream asks the browser's other pages, and each that has a stream answers. */
  countStreams({ question, isAnswer }) {
    if (!this.source) return;
    if (!isAnswer) this.pages.postMessage({ question, isAnswer: true });
    else if (question === this.question && ++this.otherStreams >= MOST_STREAMS) {
      this.pollsUntil = Date.now() + jittered(POLLING_MS);
      this.connect();
    }
  }

  /** If a poll brings a frame where the stream brought none, the polls go on. A refused poll gives the reason. */
  async poll() {
    const attempt = this.attempt;
    const answer = await get("api/stream", { ...this.parameters, poll: 1 }).catch((error) => error);
    if (attempt !== this.attempt) return;
    if (answer instanceof Error) return this.retry(answer);
    this.disconnect();
    this.pollsUntil ||= Date.now() + jittered(POLLING_MS);
    this.after(this.pollMs, () => this.connect());
    this.receive(answer);
  }

  disconnect() {
    clearTimeout(this.timer);
    this.attempt += 1;
    this.source?.close();
    this.source = null;
  }

  after(milliseconds, action) {
    clearTimeout(this.timer);
    this.timer = setTimeout(action, milliseconds);
  }

  receive(frame) {
    this.retryMs = FIRST_RETRY_MS;
    this.heardAt = Date.now();
    this.currentAt = this.heardAt - frame.age * 1000;
    if (frame.stale) this.report("stale", "the Redis server is not answering");
    else this.report(frame.outdated ? "outdated" : "live");
    this.onFrame(frame);
  }

  retry(error = null) {
    this.disconnect();
    this.after(jittered(this.retryMs), () => this.connect());
    this.retryMs = Math.min(LAST_RETRY * this.pollMs, this.retryMs * 2);
    this.fail(error);
  }

  report(state, cause = "") {
    Object.assign(this, { state, cause });
    this.onStatus(state, this.currentAt && (Date.now() - this.currentAt) / 1000, cause);
  }
}
