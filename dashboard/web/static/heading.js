// What every view says above its rows: the title, how it is scored, the state, the countdown, and whether it is live.

import { byId, say, sentence, setText } from "./dom.js";

const TICK_MS = 200;

let countdown = null;

/** 04:37, 2:04:37 or 3d 02:04:37, as in the terminal. */
function duration(seconds) {
  const total = Math.ceil(seconds);
  const [days, hours, minutes] = [total / 86400, (total / 3600) % 24, (total / 60) % 60].map(Math.floor);
  const two = (number) => String(number).padStart(2, "0");
  return `${days ? `${days}d ${two(hours)}:` : hours ? `${hours}:` : ""}${two(minutes)}:${two(total % 60)}`;
}

function tick() {
  if (!countdown) return;
  const left = Math.max(0, (countdown.ends - performance.now()) / 1000);
  setText(byId("clock"), duration(left));
  byId("clock").style.setProperty("--characters", byId("clock").textContent.length);
  byId("countdown").classList.toggle("urgent", left <= countdown.urgent);
  byId("gauge")?.style.setProperty("width", `${Math.min(100, (100 * left) / (countdown.length || 1))}%`);
}

setInterval(tick, TICK_MS);

/** `board` is the frame's among the published boards. One of an event's tables is headed with both names. */
export function showHeading(frame, board) {
  const joined = (...parts) => parts.filter(Boolean).join(" · ");
  const ownTitle = board?.title.startsWith(`${frame.title} · `) ? board.title : frame.title;
  const [title, table] = board?.event ? [board.event, board.title] : [ownTitle, ""];
  const subtitle = joined(table, frame.subtitle);
  document.title = joined(title, subtitle);
  setText(byId("title"), byId("subtitle") ? title : joined(title, table));
  if (byId("scoring")) say(byId("scoring"), frame.caption);
  say(byId("state"), sentence(frame.state));
  document.body.classList.toggle("final", frame.state.endsWith("final"));
  byId("countdown").hidden = !frame.countdown;
  // The device's own clock may be wrong, so only its pace is used.
  countdown = frame.countdown && { ...frame.countdown, ends: performance.now() + frame.time_left * 1000 };
  for (const [id, text] of Object.entries({ subtitle, caption: countdown?.caption ?? "" })) {
    if (byId(id)) setText(byId(id), text);
  }
  tick();
}

export function showStatus(state, age, cause) {
  document.body.dataset.state = state;
  const stale = age === null ? "Not connected" : "Stale";
  setText(byId("status"), { live: "Live", outdated: "Not up to date", paused: "Paused", stale }[state]);
  const since =
    age === null
      ? ""
      : `These standings are ${age < 120 ? `${Math.max(2, Math.round(age))} seconds` : `${Math.round(age / 60)} minutes`} old. `;
  say(byId("problem"), state === "stale" && `${sentence(cause || "the connection is lost")}. ${since}Trying again…`);
}
