// A league's latest matches, and those of the followed team.

import { get, jittered } from "./api.js";
import { byId, element, whenChanged } from "./dom.js";

/** The server's list can be a second old. */
const CACHED_MS = 1100;
const SPREAD_MS = 1000;
/** The least time between the reads of a busy board. */
const REST_MS = 5000;
const KINDS = { overtime: "after overtime", forfeit: "forfeit" };

/** The parameters of the list on screen, and the table that the list goes with. */
let [wanted, table] = [null, ""];
let [timer, readAt, changedAt] = [null, -Infinity, 0];

/** Call it for each frame. The list is read only when the table has changed. */
export function showResults(frame, season, player) {
  if (!frame.has_results) return hideResults();
  const asked = { board: frame.board, season, player };
  if (JSON.stringify(asked) !== JSON.stringify(wanted)) {
    draw([], byId("own-results"));
    [wanted, table] = [asked, ""];
    read();
  }
  const rows = [...frame.rows, ...(frame.follow?.rows ?? [])].map((row) => [row.name, row.cells, row.waiting]);
  const now = JSON.stringify([frame.season, frame.size, frame.frozen, rows]);
  if (now === table) return;
  [table, changedAt] = [now, performance.now()];
  readSoon();
}

export function hideResults() {
  clearTimeout(timer);
  [wanted, timer] = [null, null];
  for (const id of ["latest-results", "own-results"]) draw([], byId(id));
}

function readSoon() {
  if (timer !== null) return;
  const wait = Math.max(CACHED_MS, readAt + REST_MS - performance.now()) + jittered(SPREAD_MS);
  timer = setTimeout(() => {
    [timer, readAt] = [null, performance.now()];
    read();
    if (readAt - changedAt < CACHED_MS) readSoon();
  }, wait);
}

async function read() {
  const asked = wanted;
  const found = await get("api/results", asked).catch(() => null);
  if (asked !== wanted) return;
  if (!found) return readSoon();
  draw(found.results, byId("latest-results"));
  draw(found.own ?? [], byId("own-results"));
}

function draw(results, section) {
  section.hidden = !results.length;
  whenChanged(section, results, () => section.querySelector("ol").replaceChildren(...results.map(line)));
}

const goals = ({ score }) => String(score).replace(/^0\.5$|\.5$/, "½");

function line({ home, away, round, kind }) {
  const team = (own, other) => element("bdi", own.score > other.score ? "name winner" : "name", own.name);
  const score = element("strong", "", `${goals(home)}–${goals(away)}`);
  const remark = [round, KINDS[kind]].filter(Boolean).join(" · ");
  const more = remark ? [" ", element("small", "", remark)] : [];
  return element("li", "", team(home, away), " ", score, " ", team(away, home), ...more);
}
