// The published boards, and the tabs that they have.

import { get, jittered, Refusal } from "./api.js";

const REFRESH_MS = 30000;
const RETRY_MS = 2000;

/** Calls `onChange` with the list as soon as there is one, and whenever it changes. */
export function watchBoards(onChange, onFailure) {
  let last = null;
  (async function refresh() {
    let boards = null;
    try {
      const found = (await get("api/boards")).boards;
      if (!found.length) throw new Refusal("there is no board here yet");
      boards = found;
    } catch (error) {
      if (last === null) onFailure(error);
    }
    setTimeout(refresh, jittered(boards ? REFRESH_MS : RETRY_MS));
    if (boards && JSON.stringify(boards) !== last) {
      last = JSON.stringify(boards);
      onChange(boards);
    }
  })();
}

export const isWithin = (name, board) => name === board.name || name.startsWith(`${board.name}/`);

/** The published board or game that has `name`. With no name, the first. */
export function ownerOf(boards, name) {
  return name ? (boards.find((each) => each.name === name) ?? boards.find((each) => isWithin(name, each))) : boards[0];
}

/** A game's leagues and hall, or else the board itself. */
export const tabsOf = (board) => (board.leagues.length ? board.leagues : [board]);

/** The board that a tab shows. */
export const boardOf = (tab, cohort = 1) => (tab.has_cohorts ? `${tab.name}/${cohort}` : tab.name);

/** The tabs that `name` stands for: all of a game's, or one. With no name, those of every board. */
export function tabsNamed(boards, name) {
  if (!name) return boards.flatMap(tabsOf);
  const owner = ownerOf(boards, name);
  if (owner?.name === name) return tabsOf(owner);
  return [owner?.leagues.find((each) => each.name === name) ?? { name, has_cohorts: false }];
}
