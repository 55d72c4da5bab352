// This phone's edits. Each is stored before it is shown, and sent in order until the server has answered it.
// An edit has the fields that the server takes in `sent`, and a `status`: "waiting", "saved" or "refused".

const PREFIX = "ranktop-edit:";
const POLL_MS = 1000;
const TIMEOUT_MS = 5000;
/** The server recognises a repeat for a day. */
const KEPT_MS = 20 * 3600 * 1000;
const TOO_OLD = "it waited for too long; enter it again if it is missing";
/** The server has understood the request, and would never take it. */
const REFUSALS = [400, 403, 409, 413];

class Failure extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

export class Outbox {
  /** `onChange` is called whenever `state`, `edits` or `problem` has changed. */
  constructor(onChange) {
    Object.assign(this, { onChange, state: null, edits: [], problem: "", tag: "", wake: () => {} });
    // Scanning the code again opens another tab, which shares the edits.
    addEventListener("storage", () => this.load());
    for (const event of ["online", "hashchange", "visibilitychange"]) addEventListener(event, () => this.wake());
    this.run();
  }

  /** `own` has the fields that stay on the phone. */
  add(fields, own = {}) {
    const id = [...crypto.getRandomValues(new Uint32Array(3))].map((part) => part.toString(36)).join("-");
    const at = Math.max(Date.now(), (this.edits.at(-1)?.at ?? 0) + 1);
    this.store({ sent: { ...fields, id }, board: this.state.board, at, status: "waiting", ...own });
    this.wake();
  }

  store(edit) {
    localStorage.setItem(PREFIX + edit.sent.id, JSON.stringify(edit));
    this.load();
  }

  remove(edit) {
    localStorage.removeItem(PREFIX + edit.sent.id);
    this.load();
  }

  load() {
    const stored = Object.entries(localStorage).filter(([key]) => key.startsWith(PREFIX));
    this.edits = [];
    for (const [key, text] of stored) {
      const edit = JSON.parse(text);
      const isOld = Date.now() - edit.at > KEPT_MS;
      if (isOld && edit.status === "waiting") Object.assign(edit, { status: "refused", cause: TOO_OLD });
      if (isOld && edit.status === "saved") localStorage.removeItem(key);
      // The same address may have served another event before.
      else if (edit.board === this.state?.board) this.edits.push(edit);
    }
    this.edits.sort((a, b) => a.at - b.at);
    this.onChange();
  }

  /** One request at a time, so that no answer is older than the one before it. */
  async run() {
    const next = () => this.edits.find((edit) => edit.status === "waiting");
    for (;;) {
      const edit = next();
      try {
        if (edit) await this.send(edit);
        else if (!(document.hidden && this.state)) await this.poll();
        this.problem = "";
      } catch (error) {
        if (error.name !== "Wake") this.problem = error instanceof Failure ? error.message : "there is no connection";
        // After a reload, the last state that was seen is enough to go on typing.
        if (this.problem) this.state ??= JSON.parse(sessionStorage.getItem(location.hash));
      }
      this.load();
      if (this.problem || !next()) {
        await new Promise((resolve) => {
          this.wake = resolve;
          setTimeout(resolve, POLL_MS);
        });
      }
    }
  }

  async poll() {
    const controller = new AbortController();
    // An edit does not wait for a poll that bad Wi-Fi holds up.
    this.wake = () => controller.abort(new DOMException("", "Wake"));
    await this.request("state", { headers: { "if-none-match": this.tag } }, controller);
  }

  async send(edit) {
    const target = this.edits.find((each) => each.sent.id === edit.undoes);
    if (target && !target.submission) {
      // It changed nothing on the server.
      for (const each of [target, edit]) this.remove(each);
      return;
    }
    const body = JSON.stringify({ ...edit.sent, ...(target && { text: target.submission }), board: edit.board });
    try {
      const { submission } = await this.request("edits", { method: "POST", body });
      this.store({ ...edit, status: "saved", submission });
    } catch (error) {
      if (error.status === 404) await this.poll();
      if (!REFUSALS.includes(error.status)) throw error;
      this.store({ ...edit, status: "refused", cause: error.message });
    }
  }

  async request(path, options, controller = new AbortController()) {
    const timer = setTimeout(() => controller.abort(), TIMEOUT_MS);
    const headers = { ...options.headers, authorization: `Bearer ${location.hash.slice(1)}` };
    try {
      const response = await fetch(`api/scorekeeper/${path}`, { ...options, headers, signal: controller.signal });
      if (response.status === 304) return null;
      // A proxy's or a captive portal's page is no JSON, and so counts as no connection.
      const answer = await response.json();
      if (!answer.state) throw new Failure(answer.error && response.status, answer.message);
      [this.state, this.tag] = [answer.state, response.headers.get("etag") ?? ""];
      sessionStorage.setItem(location.hash, JSON.stringify(answer.state));
      return answer;
    } finally {
      clearTimeout(timer);
    }
  }
}
