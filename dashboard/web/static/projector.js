// The view for a hall: everyone in turn, a reveal when there is one, and the QR code of the page.

import { boardOf, ownerOf, tabsNamed, watchBoards } from "./boards.js";
import { Connection } from "./connection.js";
import { byId, counted, say, setText, whenChanged } from "./dom.js";
import { showHeading, showStatus } from "./heading.js";
import { showLink } from "./invitation.js";
import { shrinkToFit } from "./shrink.js";
import { Table } from "./table.js";

const PAGE_ROWS = 10;
/** A board up to this size is shown whole. */
const MOST_ROWS = 14;
/** After this many pages comes the next tab, or the first page again. The next tour goes on where this one stopped. */
const PAGES_IN_A_TOUR = 5;
const POLL_MS = 150;
const STANDBY_MS = 30000;
/** An announcement with more characters than this, or with several lines, takes room from the rows. */
const LONG_ANNOUNCEMENT = 150;

const link = new URLSearchParams(location.search);
const [named, season] = [link.get("board"), link.get("season")];
const pageMs = 1000 * Math.max(1, Number(link.get("seconds")) || 8);
const table = new Table(byId("table"));
const connection = new Connection(showFrame, showStatus, POLL_MS);
/** By the name of each tab: its cohort, and the page at which its next tour goes on. */
const tours = new Map();

let [tabs, tab, page, pagesShown] = [[], 0, 0, 0];
let [published, frame] = [[], null];
let [timer, isHeld] = [0, false];
/** The steps of reveals that the user has turned away from. */
let skipped = new Set();

function tour() {
  if (!tours.has(tabs[tab].name)) tours.set(tabs[tab].name, { cohort: 1, resumeAt: 1 });
  return tours.get(tabs[tab].name);
}

const board = () => boardOf(tabs[tab], tour().cohort);
const isCurrent = () => frame?.board === board();
const stepOf = (reveal) => `${reveal.board} ${reveal.step}`;
const hasReveal = () => Boolean(frame?.reveals.some((each) => each.board === board()));
/** A reveal can move anyone from any page, so it has a stream with all the rows. */
const needsEveryone = () => hasReveal() || (isCurrent() && Boolean(frame.frozen || frame.scene));
const size = () =>
  isCurrent() ? (frame.scene ? frame.rows.length : Math.min(frame.size, frame.frozen ? 1000 : Infinity)) : 0;
const capacity = () => (size() > MOST_ROWS ? PAGE_ROWS : MOST_ROWS);
const pages = () => Math.max(1, Math.ceil(size() / capacity()));
const ownStep = () => stepOf(frame.reveals.find((each) => each.board === board()) ?? { board: board(), step: 0 });
const steps = () => [...frame.reveals.map(stepOf), ...(frame.scene ? [ownStep()] : [])];
const scene = () => (isCurrent() && !skipped.has(ownStep()) ? frame.scene : null);

function connect() {
  const rows = needsEveryone() ? { reveal: 1 } : { start: 1 + page * PAGE_ROWS, count: MOST_ROWS, projector: 1 };
  connection.open({ board: board(), season, ...rows });
}

function showFrame(received) {
  frame = resumed(received, frame);
  skipped = new Set(steps().filter((step) => skipped.has(step)));
  if (!isHeld && goToReveal()) return;
  // Rows without their scene would give the outcome of a climb away.
  if (needsEveryone() && !connection.parameters.reveal) return connect();
  page = Math.min(scene() ? Math.floor(scene().focus / capacity()) : page, pages() - 1);
  connect();
  draw();
}

/** A server that was started again knows of no reveal. The page remembers it, and shows the `standby` scene. */
function resumed(received, last) {
  const { standby } = received;
  if (!standby || last?.board !== received.board || last.season !== received.season) return received;
  if (!(last.scene || (last.rows.some((row) => row.waiting) && !received.frozen))) return received;
  const since = (last.scene?.act === standby.act && last.since) || Date.now();
  return Date.now() - since < STANDBY_MS ? { ...received, scene: standby, since } : received;
}

/** Returns true if it has turned to another board. */
function goToReveal() {
  const tabOf = (name) =>
    tabs.findIndex((each) => boardOf(each, tours.get(each.name)?.cohort) === name || boardOf(each) === name);
  const reveal = frame.reveals.find((each) => tabOf(each.board) >= 0 && !skipped.has(stepOf(each)));
  if (!reveal || reveal.board === board()) return false;
  tab = tabOf(reveal.board);
  if (reveal.board !== board()) tour().cohort = 1;
  openTab();
  return true;
}

function draw() {
  const [first, staged] = [1 + page * capacity(), scene()];
  const last = Math.min(size(), first + capacity() - 1);
  if (!isCurrent() || first < frame.start || last >= frame.start + frame.rows.length) return;
  const rows = frame.rows.slice(first - frame.start).slice(0, capacity());
  const announcement = staged?.text ?? frame.news ?? (rows.length ? (frame.notice ?? "") : "");
  showHeading(frame, ownerOf(published, frame.board));
  showLink({ board: frame.board, season: season && frame.season });
  setText(byId("announcement"), announcement);
  const hasLines = byId("announcement").classList.toggle("lines", announcement.includes("\n"));
  document.body.classList.toggle("long-announcement", hasLines || announcement.length > LONG_ANNOUNCEMENT);
  document.body.dataset.act = staged?.act ?? (frame.news ? "finale" : "");
  const range = `${counted(first)}–${counted(first + rows.length - 1)} of ${counted(frame.size)}`;
  setText(byId("range"), [pages() > 1 && range, isHeld && "held"].filter(Boolean).join(" · "));
  say(byId("notice"), rows.length ? "" : frame.notice);
  byId("stage").style.setProperty("--rows", Math.max(6, Math.min(size(), capacity())));
  byId("stage").style.setProperty("--letters", Math.max(0, ...rows.map((row) => row.name.length)));
  table.show(frame, rows, { lit: staged?.lit, start: first });
  const shown = [
    document.querySelector("header").textContent,
    announcement,
    rows,
    frame.columns,
    innerWidth,
    innerHeight,
  ];
  whenChanged(document.body, shown, () =>
    shrinkToFit(document.querySelectorAll("h1, #subtitle, .name, #announcement")),
  );
  table.alignNotes();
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
  tab = (tab + step + tabs.length) % tabs.length;
  openTab();
}

function openTab() {
  pagesShown = 0;
  turnTo(0);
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
  if (/^(Arrow|Page)/.test(event.key) && frame) skipped = new Set(steps());
  KEYS[event.key]();
});
addEventListener("resize", () => tabs.length && draw());

const stayAwake = () => navigator.wakeLock?.request().catch(() => {});
document.addEventListener("visibilitychange", stayAwake);
stayAwake();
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
