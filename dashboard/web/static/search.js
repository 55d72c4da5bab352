// The box in which a spectator finds a player.

import { get, jittered, Refusal } from "./api.js";
import { byId, counted, element, say, sentence } from "./dom.js";

const TYPING_MS = 200;
const RETRY_MS = 3000;

/** `scope` gives the board and season to search first. `onPick` gets the id, and the board that has the player. */
export function setUpSearch(scope, titleOf, onPick, announce) {
  const [form, input, list] = ["search", "query", "matches"].map(byId);
  let timer = 0;
  let latest = 0;

  function close() {
    clearTimeout(timer);
    latest += 1;
    byId("found").hidden = true;
  }

  function pick(row) {
    input.value = "";
    close();
    onPick(row.player, row.board);
  }

  function match(row, rows) {
    const hasNamesake = rows.some((other) => other !== row && row.username && other.username === row.username);
    const button = element("button", "", element("bdi", "name", row.username ?? row.player));
    if (hasNamesake) button.append(element("bdi", "id", row.player));
    const place = row.notes?.unranked ? "–" : `#${counted(row.rank)}`;
    button.append(element("span", "at", element("strong", "", row.text), " ", `${place} ${row.table}`.trim()));
    Object.assign(button, { type: "button", onclick: () => pick(row) });
    return element("li", "", button);
  }

  /** Returns the matches, or none if the spectator has typed on. */
  async function search() {
    const [q, number] = [input.value.trim(), ++latest];
    let [found, rows, outcome] = [null, [], ""];
    try {
      found = await get("api/search", { ...scope(), q, everywhere: 1 });
      rows = [found, ...found.elsewhere].flatMap(({ rows, board, league, texts }, at) => {
        const table = at ? titleOf(board) : league === "hall" ? "overall" : "";
        return rows.map((row) => ({ ...row, board, table, text: texts[row.player] }));
      });
      outcome = !found.complete
        ? "There may be more. Type more of the name."
        : rows.length
          ? ""
          : "Nobody by that name has a score.";
    } catch (error) {
      outcome = error instanceof Refusal ? `${sentence(error.message)}.` : "The search could not reach the server.";
    }
    if (number !== latest) return [];
    if (!found) timer = setTimeout(search, jittered(RETRY_MS));
    list.replaceChildren(...rows.map((row) => match(row, rows)));
    say(byId("outcome"), outcome);
    byId("found").hidden = false;
    announce(outcome || `${rows.length} found`);
    return rows;
  }

  input.oninput = () => {
    clearTimeout(timer);
    if (input.value.trim()) timer = setTimeout(search, TYPING_MS);
    else close();
  };
  form.onsubmit = async (event) => {
    event.preventDefault();
    clearTimeout(timer);
    const [first] = input.value.trim() ? await search() : [];
    if (first) pick(first);
  };
  form.onkeydown = (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step && !byId("found").hidden) {
      const stops = [input, ...list.querySelectorAll("button")];
      stops[(stops.indexOf(document.activeElement) + step + stops.length) % stops.length].focus();
      event.preventDefault();
    } else if (event.key === "Escape") {
      close();
      input.focus();
    }
  };
  for (const type of ["click", "focusin"]) addEventListener(type, (event) => form.contains(event.target) || close());
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target === input || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    input.focus();
  });
}
