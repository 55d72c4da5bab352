// The view for a hall: everyone in turn, a reveal when there is one, and the QR code of the page.

import { address, get } from "./api.js";
import { boardOf, ownerOf, tabsNamed, watchBoards } from "./boards.js";
import { Connection } from "./connection.js";
import { byId, counted, say, setText } from "./dom.js";
import { showHeading, showStatus } from "./heading.js";
import { Table } from "./table.js";

const PAGE_ROWS = 10;
/** A board up to this size is shown whole. */
const MOST_ROWS = 14;
/** After so many pages comes the next tab, or the first page again. The next tour goes on where this one stopped. */
const PAGES_IN_A_TOUR = 5;
const LINK_MS = 30000;

const link = new URLSearchParams(location.search);
const [named, season] = [link.get("board"), link.get("season")];
const pageMs = 1000 * Math.max(1, Number(link.get("seconds")) || 8);
const table = new Table(byId("table"));
const connection = new Connection(showFrame, showStatus);
/** By the name of each tab: its cohort, and the page at which its next tour goes on. */
const tours = new Map();

let [tabs, tab, page, pagesShown] = [[], 0, 0, 0];
let [published, frame] = [[], null];
let [timer, isHeld, skippedScene] = [0, false, null];

function tour() {
  if (!tours.has(tabs[tab].name)) tours.set(tabs[tab].name, { cohort: 1, resumeAt: 1 });
  return tours.get(tabs[tab].name);
}

const board = () => boardOf(tabs[tab], tour().cohort);
const isCurrent = () => frame?.board === board();
/** A reveal can move anyone from any page, so it has a stream with all the rows. */
const needsEveryone = () => isCurrent() && Boolean(frame.frozen || frame.scene);
const size = () => (isCurrent() ? (needsEveryone() ? Math.min(frame.size, 1000) : frame.size) : 0);
const capacity = () => (size() > MOST_ROWS ? PAGE_ROWS : MOST_ROWS);
const pages = () => Math.max(1, Math.ceil(size() / capacity()));
const scene = () => (isCurrent() && frame.scene?.text !== skippedScene ? frame.scene : null);

function connect() {
  const rows = needsEveryone() ? { reveal: 1 } : { start: 1 + page * PAGE_ROWS, count: MOST_ROWS };
  connection.open({ board: board(), season, ...rows });
}

function showFrame(received) {
  frame = received;
  page = Math.min(scene() ? Math.floor(scene().focus / capacity()) : page, pages() - 1);
  connect();
  draw();
}

function draw() {
  const [first, staged] = [1 + page * capacity(), scene()];
  const last = Math.min(size(), first + capacity() - 1);
  if (!isCurrent() || first < frame.start || last >= frame.start + frame.rows.length) return;
  const rows = frame.rows.slice(first - frame.start).slice(0, capacity());
  showHeading(frame, ownerOf(published, frame.board));
  byId("stage").style.setProperty("--rows", Math.max(6, Math.min(size(), capacity())));
  table.show(frame, rows, { lit: staged?.lit, start: first });
  table.alignNotes();
  say(byId("notice"), rows.length ? "" : frame.notice);
  setText(byId("announcement"), staged?.text ?? frame.news ?? (rows.length ? (frame.notice ?? "") : ""));
  document.body.dataset.act = staged?.act ?? (frame.news ? "finale" : "");
  const range = `${counted(first)}–${counted(first + rows.length - 1)} of ${counted(frame.size)}`;
  setText(byId("range"), [pages() > 1 && range, isHeld && "held"].filter(Boolean).join(" · "));
}

function turnTo(number) {
  page = number;
  clearTimeout(timer);
  timer = setTimeout(turn, pageMs);
  connect();
  draw();
}

function turn() {
  if (isHeld || scene()) return turnTo(page);
  const following = page ? page + 1 : tour().resumeAt;
  if (following < pages() && ++pagesShown < PAGES_IN_A_TOUR) return turnTo(following);
  tour().resumeAt = following < pages() ? following : 1;
  changeTab(1);
}

function changeTab(step) {
  tour().cohort = isCurrent() && frame.cohort < frame.cohorts ? frame.cohort + 1 : 1;
  [tab, pagesShown] = [(tab + step + tabs.length) % tabs.length, 0];
  turnTo(0);
}

async function showLink() {
  const found = await get("api/link", { board: named }).catch(() => null);
  setTimeout(showLink, found ? LINK_MS : 2000);
  if (!found) return;
  setText(byId("invitation"), found.is_local ? "Only on this computer" : "Scan to follow");
  setText(byId("link"), found.url.replace(/^https?:\/\/|\/$/g, ""));
  // `for` only makes the browser fetch the picture again when the address has changed.
  const source = address("qr.svg", { board: named, for: found.url });
  if (byId("qr").getAttribute("src") !== source || !byId("qr").naturalWidth) byId("qr").src = source;
}

const KEYS = {
  ArrowDown: () => turnTo((page + 1) % pages()),
  ArrowUp: () => turnTo((page + pages() - 1) % pages()),
  ArrowRight: () => changeTab(1),
  ArrowLeft: () => changeTab(-1),
  " ": () => {
    isHeld = !isHeld;
    draw();
  },
  f: () => (document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen()),
};
// A presenter's remote sends these.
Object.assign(KEYS, { PageDown: KEYS.ArrowDown, PageUp: KEYS.ArrowUp });

addEventListener("keydown", (event) => {
  if (!Object.hasOwn(KEYS, event.key) || !tabs.length || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  // The choice of a page ends a reveal's hold on the screen, until its next step.
  if (/^(Arrow|Page)/.test(event.key)) skippedScene = frame?.scene?.text ?? null;
  KEYS[event.key]();
});
addEventListener("resize", () => tabs.length && draw());

const stayAwake = () => navigator.wakeLock?.request().catch(() => {});
document.addEventListener("visibilitychange", stayAwake);
stayAwake();
showLink();
watchBoards(
  (boards) => {
    const current = tabs[tab]?.name;
    [published, tabs] = [boards, tabsNamed(boards, named)];
    tab = Math.max(
      0,
      tabs.findIndex((each) => each.name === current),
    );
    turnTo(tabs[tab].name === current ? page : 0);
  },
  (error) => connection.fail(error),
);
