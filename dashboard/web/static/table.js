// The standings. Each player keeps their row from frame to frame, so that it can glide to its new place.

import { counted, element, setText, whenChanged } from "./dom.js";

const GLIDE = { duration: 550, easing: "cubic-bezier(0.3, 0, 0.2, 1)" };
const STILL = matchMedia("(prefers-reduced-motion: reduce)");
/** Columns give way to a name that is cut short, until names have this share of the width. */
const NAME_SHARE = 0.68;
const ZONES = { 1: "promotion zone", "-1": "relegation zone" };

/** A mark for the eye, and its words for a screen reader. */
export function moveOf({ move }) {
  if (!move) return ["", ""];
  if (move === "entered") return ["▲", "up"];
  const places = Math.abs(move);
  return [`${move > 0 ? "▲" : "▼"}${places > 99 ? "" : places}`, `${move > 0 ? "up" : "down"} ${counted(places)}`];
}

/** A guest has no place. */
export const placeOf = (row, prefix = "") => (row.unranked ? "–" : prefix + counted(row.rank));

function forTheEye(className) {
  const node = element("span", className);
  node.setAttribute("aria-hidden", "true");
  return node;
}

class Row {
  constructor(player, columns, onPick) {
    this.place = element("span", "place");
    this.words = element("span", "unseen");
    this.move = forTheEye("move");
    this.avatar = forTheEye("avatar");
    this.name = element("bdi", "name");
    this.waiting = forTheEye("waiting");
    this.notes = element("bdi");
    this.label = element("span", "label", this.name, element("span", "notes", this.notes));
    this.who = element(onPick ? "button" : "span", "who", this.avatar, this.label, this.waiting);
    if (onPick) this.who.onclick = () => onPick(player);
    this.cells = columns.map((column) => element("td", column.kind));
    const heading = element("th", "player", this.who);
    heading.scope = "row";
    this.node = element("tr", "", element("td", "rank", this.place, this.move, this.words), heading, ...this.cells);
    this.avatar.style.setProperty(
      "--hue",
      [...player].reduce((hue, each) => (hue * 31 + each.codePointAt(0)) % 360, 0),
    );
  }

  update(row, columns, isLit) {
    const [mark, words] = moveOf(row);
    setText(this.place, placeOf(row));
    setText(this.move, mark);
    const waiting = row.waiting && `${counted(row.waiting)} waiting`;
    setText(
      this.words,
      [row.unranked && "guest", words, ZONES[row.zone], waiting]
        .filter(Boolean)
        .map((each) => `, ${each}`)
        .join(""),
    );
    setText(this.name, row.name);
    setText(this.notes, Object.values(row.notes ?? {}).join(" · "));
    setText(
      this.avatar,
      row.avatar ?? (row.name.replace(/^the /i, "").match(/[\p{L}\p{N}]/u)?.[0] ?? "•").toUpperCase(),
    );
    setText(this.waiting, row.waiting > 1 ? `?${counted(row.waiting)}` : row.waiting ? "?" : "");
    this.avatar.classList.toggle("icon", "avatar" in row);
    this.node.className = [
      row.rank <= 3 && !row.unranked && `medal-${row.rank}`,
      row.move && (row.move < 0 ? "fell" : "rose"),
      row.zone && (row.zone > 0 ? "promoted" : "relegated"),
      isLit && "lit",
    ]
      .filter(Boolean)
      .join(" ");
    if (this.who.onclick) this.who.setAttribute("aria-pressed", isLit);
    columns.forEach(({ index }, at) => {
      const text = row.cells?.[index] ?? row.text;
      setText(this.cells[at], text);
      this.cells[at].classList.toggle("faint", text.startsWith("(") || text === "–");
    });
  }
}

export class Table {
  /** With `onPick`, each name is a button. */
  constructor(node, onPick = null) {
    Object.assign(this, {
      node,
      onPick,
      rows: new Map(),
      head: node.createTHead(),
      body: node.createTBody(),
      page: null,
    });
    /** Beside the score, the table shows `fitting` columns, after leaving out the `skipped` most important ones. */
    Object.assign(this, { fitting: 0, skipped: 0, hiddenColumns: 0 });
  }

  /**
   * `lit` are the ids of the players to mark. A column is shown whole or not at all, and each page is fitted anew.
   * With `exactly`, the first set of columns has that many beside the score, whatever the names' lengths.
   */
  show(frame, rows, { lit = [], scoreOnly = false, start = frame.start, exactly = 0 } = {}) {
    const others = frame.columns.length - 1;
    this.node.style.removeProperty("--name-width");
    if (this.skipped >= others) this.skipped = 0;
    const room = [
      frame.board,
      frame.columns,
      frame.frozen,
      start,
      this.skipped,
      exactly,
      this.node.parentElement.clientWidth,
      getComputedStyle(this.node).fontSize,
    ];
    const fixed = this.skipped ? 0 : exactly;
    whenChanged(this.node, room, () => (this.fitting = scoreOnly ? 0 : fixed || others - this.skipped));
    const isShown = ({ importance }) =>
      !importance || (importance > this.skipped && importance <= this.skipped + this.fitting);
    const numbered = frame.columns.map((column, index) => ({ ...column, index }));
    const draw = () => this.draw(frame, rows, numbered.filter(isShown), lit, start);
    const least = fixed || (this.onPick ? 1 : 0);
    for (draw(); this.fitting > least && rows.length && this.isCramped(); draw()) this.fitting -= 1;
    this.hiddenColumns = others - this.fitting;
  }

  clear() {
    this.body.replaceChildren();
    this.rows = new Map();
    this.node.hidden = true;
  }

  /** Call it after `show` where notes stand beside the names, so that they all begin at one edge. */
  alignNotes() {
    if (!this.node.classList.contains("has-notes")) return;
    const widest = Math.max(...[...this.rows.values()].map(({ name }) => name.scrollWidth));
    this.node.style.setProperty("--name-width", `${widest + 1}px`);
  }

  /** Makes the next `show` turn to the columns that did not fit, or back to the first columns. */
  turnColumns() {
    this.skipped += this.fitting;
  }

  isCramped() {
    const width = this.node.parentElement.clientWidth;
    const isCut = [...this.rows.values()].some(({ name }) => name.scrollWidth > name.clientWidth);
    return (
      this.node.offsetWidth > width + 1 ||
      (isCut && this.head.querySelector(".player").offsetWidth < NAME_SHARE * width)
    );
  }

  draw(frame, rows, columns, lit, start) {
    const focused = [...this.rows].find(([, row]) => row.who === document.activeElement)?.[0];
    whenChanged(this.head, [frame.player_heading, columns], () => this.setColumns(frame.player_heading, columns));
    const page = JSON.stringify([frame.board, frame.season, start]);
    const glides = page === this.page && this.rows.size > 0 && !STILL.matches;
    const before = new Map([...this.rows].map(([player, row]) => [player, row.node.offsetTop]));
    const last = this.rows;
    this.page = page;
    this.rows = new Map(rows.map(({ player }) => [player, last.get(player) ?? new Row(player, columns, this.onPick)]));
    for (const [player, row] of last) if (!this.rows.has(player)) row.node.remove();
    for (const row of rows) this.rows.get(row.player).update(row, columns, lit.includes(row.player));
    this.arrange(this.rows.get(focused));
    this.node.hidden = !rows.length;
    this.node.style.setProperty("--longest-name", Math.max(0, ...rows.map((row) => row.name.length)));
    this.node.classList.toggle(
      "has-notes",
      rows.some((row) => row.notes),
    );
    // The keyboard's place must not fall back to the top of the page when a row leaves.
    if (focused !== undefined && !this.node.contains(document.activeElement)) {
      (this.rows.get(focused)?.who ?? this.node.parentElement).focus({ preventScroll: true });
    }
    if (glides) this.glide(before);
  }

  setColumns(playerHeading, columns) {
    const heading = (className, text, title = text) => {
      const short = element("abbr", "", text);
      short.title = title;
      const cell = element("th", className, short);
      cell.scope = "col";
      if (title !== text) cell.setAttribute("aria-label", title);
      return cell;
    };
    const others = columns.map((column) => heading(column.kind, column.heading, column.title));
    this.head.replaceChildren(element("tr", "", heading("rank", "Rank"), heading("player", playerHeading), ...others));
    this.node.classList.toggle("has-columns", columns.length > 1);
    this.body.replaceChildren();
    this.rows = new Map();
  }

  /** Moves the other rows around `fixed`, since a row that is moved loses the focus. */
  arrange(fixed) {
    let next = this.body.firstChild;
    for (const row of this.rows.values()) {
      if (row.node === next || (row === fixed && row.node.isConnected)) next = row.node.nextSibling;
      else this.body.insertBefore(row.node, next);
    }
  }

  glide(before) {
    const moves = [...this.rows].map(([player, { node }]) => [node, (before.get(player) ?? NaN) - node.offsetTop]);
    for (const [node, distance] of moves) {
      if (Number.isNaN(distance)) node.animate({ opacity: [0, 1] }, GLIDE);
      // Added to a glide that is under way, so that the row never jumps.
      else if (distance)
        node.animate({ transform: [`translateY(${distance}px)`, "none"] }, { ...GLIDE, composite: "add" });
    }
  }
}
