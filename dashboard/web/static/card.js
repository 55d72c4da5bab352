// The card of the player whom the spectator follows.

import { isWithin } from "./boards.js";
import { byId, counted, element, say, sentence, setText, whenChanged } from "./dom.js";
import { moveOf, placeOf } from "./table.js";

const ZONES = { 1: "In the promotion zone", "-1": "In the relegation zone" };

/** The table's own row is the newer, where it has one. */
export function followedRow(frame, player) {
  return [...frame.rows, ...(frame.follow?.rows ?? [])].find((row) => row.player === player);
}

export function showCard(frame, followed) {
  const { player, name } = followed;
  const row = followedRow(frame, player);
  if (!row && !frame.follow && !byId("follow").hidden) return;
  byId("follow").hidden = false;
  setText(byId("follow-name"), row?.name ?? name);
  setText(byId("follow-rank"), row ? placeOf(row, "#") : "");
  setText(byId("follow-score"), row?.text ?? "");
  setText(byId("follow-note"), row ? noteOf(row, frame) : frame.follow ? absence(followed, frame) : "…");
  const notes = Object.entries(row?.notes ?? {}).map(([title, text]) => [{ title }, text]);
  const details = [...notes, ...(row?.cells ? frame.columns.map((column, at) => [column, row.cells[at]]) : [])];
  whenChanged(byId("follow-details"), details, () => showDetails(details));
  showReasonAndMembers(frame.follow ?? {});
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
  const among = row.unranked ? "A guest, with no place" : `of ${counted(frame.size)}`;
  return [among, moveOf(row)[1], ZONES[row.zone], waiting].filter(Boolean).join(" · ");
}

/** Why the table has no row for the player. */
function absence(followed, frame) {
  const { located, home, league, successor } = followed;
  if (followed.isUnsure) return "…";
  if (located && located.season !== frame.season) {
    const move = { 1: "Promoted", "-1": "Relegated" }[located.zone];
    const where = league ? `${move ? `${move} to` : "In"} ${league.title}. ` : move ? `${move}. ` : "";
    const last = `#${counted(located.rank)} of ${counted(located.size)} in season ${located.season}`;
    return `${where}No score yet this season, and was ${last}.`;
  }
  if (home && followed.hasLeagues && !isWithin(frame.board, { name: home }) && !followed.hasLeft(frame)) {
    return `Plays in ${league && !isWithin(frame.board, league) ? league.title : "another cohort"}.`;
  }
  if (followed.hasLeft(frame)) {
    return successor ? `Seems to have been renamed ${successor.name}.` : "No longer in this table: renamed or removed.";
  }
  if (!frame.size && !(frame.cohorts && frame.cohort > frame.cohorts)) return frame.notice;
  return "Not in this table. If the name has changed, search for the new one.";
}

function showDetails(details) {
  const shown = details.filter(([column]) => column.kind !== "score");
  byId("follow-details").replaceChildren(
    ...shown.map(([column, text]) =>
      element("div", "", element("dt", "", column.title), element("dd", "", text ?? "")),
    ),
  );
}

function showReasonAndMembers({ why, members = [], more = 0 }) {
  byId("why").hidden = !why;
  setText(byId("reason"), sentence(why ?? ""));
  byId("team").hidden = !members.length;
  const size = members.length + more;
  setText(byId("team-size"), `${counted(size)} member${size === 1 ? "" : "s"}`);
  whenChanged(byId("members"), [members, more], () => {
    const rest = more ? [element("li", "", `and ${counted(more)} more`)] : [];
    byId("members").replaceChildren(...members.map(member), ...rest);
  });
}

function member({ name, text, counts }) {
  const mark = element("span", "mark", counts ? "✓" : "");
  mark.setAttribute("role", "img");
  mark.setAttribute("aria-label", counts ? "counts" : "does not count");
  return element("li", counts ? "counts" : "", mark, element("bdi", "name", name), element("span", "score", text));
}

function neighbour(row) {
  const gap = row.gap === "" ? "level" : (row.gap ?? "");
  const parts = { place: placeOf(row), name: row.name, gap, score: row.text };
  return element(
    "li",
    "",
    ...Object.entries(parts).map(([kind, text]) => element(kind === "name" ? "bdi" : "span", kind, text)),
  );
}
