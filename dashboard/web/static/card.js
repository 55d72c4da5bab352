// The card of the player whom the spectator follows.

import { byId, counted, element, say, setText, whenChanged } from "./dom.js";
import { moveOf } from "./table.js";

const ZONES = { 1: "In the promotion zone", "-1": "In the relegation zone" };

/** The table's own row is the newer, where it has one. */
export function followedRow(frame, player) {
  return [...frame.rows, ...(frame.follow?.rows ?? [])].find((row) => row.player === player);
}

export function showCard(frame, { player, name, lastSeason }) {
  const row = followedRow(frame, player);
  if (!row && !frame.follow && !byId("follow").hidden) return;
  byId("follow").hidden = false;
  setText(byId("follow-name"), row?.name ?? name);
  setText(byId("follow-rank"), row ? `#${counted(row.rank)}` : "–");
  setText(byId("follow-score"), row?.text ?? "");
  setText(byId("follow-note"), row ? noteOf(row, frame) : frame.follow ? absence(lastSeason) : "…");
  const details = row?.cells ? frame.columns.map((column, at) => [column, row.cells[at]]) : [];
  whenChanged(byId("follow-details"), details, () => showDetails(details));
  if (!frame.follow) return;
  const neighbours = frame.follow.rows.filter((each) => each.player !== player);
  whenChanged(byId("neighbours"), neighbours, () => byId("neighbours").replaceChildren(...neighbours.map(neighbour)));
}

export function hideCard() {
  byId("follow").hidden = true;
  whenChanged(byId("neighbours"), [], () => byId("neighbours").replaceChildren());
  say(byId("locate"), "");
}

function noteOf(row, frame) {
  const waiting = row.waiting && `${counted(row.waiting)} waiting`;
  return [`of ${counted(frame.size)}`, moveOf(row)[1], ZONES[row.zone], waiting].filter(Boolean).join(" · ");
}

function absence(lastSeason) {
  if (!lastSeason) return "No score here";
  const move = { 1: ", and promoted", "-1": ", and relegated" }[lastSeason.zone] ?? "";
  return `No score here. Last season #${counted(lastSeason.rank)} of ${counted(lastSeason.size)}${move}`;
}

function showDetails(details) {
  const shown = details.filter(([column]) => column.kind !== "score");
  byId("follow-details").replaceChildren(
    ...shown.map(([column, text]) =>
      element("div", "", element("dt", "", column.title), element("dd", "", text ?? "")),
    ),
  );
}

function neighbour(row) {
  const gap = row.gap === "" ? "level" : (row.gap ?? "");
  const parts = { place: counted(row.rank), name: row.name, gap, score: row.text };
  return element(
    "li",
    "",
    ...Object.entries(parts).map(([kind, text]) => element(kind === "name" ? "bdi" : "span", kind, text)),
  );
}
