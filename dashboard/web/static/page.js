// The spectators' page. All that a spectator chooses is kept in the link.

import { address, get, jittered } from "./api.js";
import { boardOf, isWithin, ownerOf, tabsNamed, tabsOf, watchBoards } from "./boards.js";
import { Connection } from "./connection.js";
import { byId, counted, say, setText } from "./dom.js";
import { followedRow, hideFollowed, showFollowed } from "./follow.js";
import { showHeading, showStatus } from "./heading.js";
import { PAGE_ROWS, showCohorts, showPages, showSeasons, showTabs, startOfPage } from "./navigation.js";
import { showRace } from "./race.js";
import { setUpSearch } from "./search.js";
import { Table } from "./table.js";

const LOCATE_MS = 10000;
const ANNOUNCE_MS = 15000;

let boards = [];
let choice = choiceInLink();
/** Of the followed player: the name, and the league or cohort in which they were last found. */
let followed = { name: choice.player, home: null };
let [frame, race] = [null, null];
/** The board and season of the stream. */
let shown = null;
let isPaused = false;
let locating = null;
let announced = { state: "live", place: "", at: -Infinity };

const table = new Table(byId("table"), (player) =>
  player === choice.player ? unfollow() : follow(player, player, shownBoard()),
);
const connection = new Connection(showFrame, (state, age, cause) => {
  showStatus(state, age, cause);
  if (state !== announced.state)
    announce({ live: "Live again", paused: "Paused", stale: "The standings are out of date" }[state]);
  announced.state = state;
});

function choiceInLink() {
  const link = new URLSearchParams(location.search);
  const [board, season, player, theme] = ["board", "season", "player", "theme"].map((name) => link.get(name) || null);
  const start = Number(link.get("start"));
  return {
    board,
    season,
    player,
    theme,
    start: Number.isInteger(start) && start > 1 && start < 2 ** 32 ? startOfPage(start) : null,
  };
}

const announce = (text) => setText(byId("announcer"), text);
const owner = () => ownerOf(boards, choice.board);
/** Any change but one of page goes back to the first page. */
const linkTo = (change) => address(location.pathname, { ...choice, start: null, ...change });

/** A link to a whole game, or to a league of cohorts, shows wherever in it the followed player is. */
function shownBoard() {
  const tabs = tabsNamed(boards, choice.board ?? boards[0].name);
  const isOpen = (tab) => isWithin(followed.home, tab) && (tabs.length > 1 || tab.has_cohorts);
  return followed.home && tabs.some(isOpen) ? followed.home : boardOf(tabs[0]);
}

function go(change) {
  if (linkTo(change) !== location.pathname + location.search) history.pushState(null, "", linkTo(change));
  takeLink();
}

async function takeLink() {
  const last = choice;
  choice = choiceInLink();
  if (choice.player !== last.player) hideFollowed();
  if (choice.player !== last.player && followed.player !== choice.player)
    followed = { name: choice.player, home: null };
  if (ownerOf(boards, last.board) !== owner()) Object.assign(followed, { home: null, lastSeason: null });
  setPaused(false, false);
  if (choice.season !== last.season || !followed.home) await locate();
  connect();
}

/** Asks where the followed player is, in a game. It asks again for as long as they have no row on screen. */
async function locate() {
  const { player, season } = choice;
  if (!player || !boards.length || !(owner()?.leagues.length || owner()?.has_cohorts)) return;
  const found = await get("api/player", { board: owner().name, season, player }).catch(() => null);
  if (found && player === choice.player && season === choice.season) {
    Object.assign(followed, { player, name: found.username ?? player, home: found.home });
  }
}

function follow(player, name, home) {
  followed = { player, name, home: null, isNew: true };
  const isHall = home && owner()?.leagues.at(-1)?.name === home;
  go(
    home
      ? { player, start: choice.start, board: isHall ? home : (owner()?.name ?? home) }
      : { player, board: owner()?.name },
  );
}

function unfollow() {
  // The table stays where it is.
  go({ player: null, board: shownBoard(), start: choice.start });
}

function connect() {
  if (!boards.length) return;
  const [board, { season, player, start }] = [shownBoard(), choice];
  if (shown !== JSON.stringify([board, season])) showRace((race = null));
  shown = JSON.stringify([board, season]);
  showNavigation(board);
  // A phone in a pocket needs no frames, and a browser allows only six connections to one server.
  if (isPaused || document.hidden) connection.pause();
  else connection.open({ board, season, start, player, race: byId("race").open ? 1 : null });
}

function showNavigation(board) {
  const tab = (each, isCurrent, more) => ({ title: each.title, isCurrent, change: { board: each.name, ...more } });
  showTabs(
    byId("boards"),
    boards.map((each) => tab(each, each === owner(), { season: null })),
    linkTo,
    go,
  );
  showTabs(
    byId("leagues"),
    (owner()?.leagues ?? []).map((each) => tab(each, isWithin(board, each))),
    linkTo,
    go,
  );
  byId("projector").href = address("", {
    board: choice.board,
    season: choice.season,
    theme: choice.theme,
    view: "projector",
  });
}

function showFrame(received) {
  frame = received;
  if (frame.start > Math.max(1, frame.size)) {
    history.replaceState(null, "", linkTo({ start: frame.size > PAGE_ROWS ? startOfPage(frame.size) : null }));
    return void takeLink();
  }
  showHeading(frame);
  showTable();
  say(byId("notice"), frame.notice);
  say(byId("news"), frame.news && (frame.cohort ? `Last season: ${frame.news}` : frame.news));
  showPages(frame, turnTo);
  showCohorts(frame, owner() && tabsOf(owner()).find((tab) => tab.has_cohorts && isWithin(frame.board, tab))?.name, go);
  showSeasons(frame, owner()?.name ?? frame.board, choice.season);
  if (frame.race) showRace((race = frame.race), choice.player);
  if (choice.player) showFollowing(frame);
}

function showTable() {
  table.show(frame, frame.rows, { lit: [choice.player] });
  say(byId("other-columns"), frame.rows.length && table.hiddenColumns && `Other columns (${table.hiddenColumns})`);
}

function turnTo(start) {
  go({ start: start > 1 ? start : null });
  if (byId("standings").getBoundingClientRect().top < 0) byId("standings").scrollIntoView();
}

function showFollowing(frame) {
  const row = followedRow(frame, choice.player);
  followed.name = row?.name ?? followed.name;
  showFollowed(
    frame,
    choice.player,
    followed.name,
    followed.lastSeason?.until === frame.season && followed.lastSeason.found,
  );
  // On a phone the card can be far above the row that was tapped.
  if (followed.isNew) byId("follow").scrollIntoView({ block: "nearest" });
  followed.isNew = false;
  if (row) announcePlace(row);
  if (!frame.follow) return;
  const { position } = frame.follow;
  const isElsewhere = !row && followed.home && followed.home !== frame.board;
  say(
    byId("locate"),
    position && !frame.rows.includes(row) ? "Show in the table" : isElsewhere ? "Show their league" : "",
  );
  byId("locate").onclick = () => (position ? turnTo(startOfPage(position)) : go({ board: owner().name }));
  if (!row && frame.season && !choice.season && followed.lastSeason?.until !== frame.season)
    readLastSeason(followed, frame.season);
  if (!row && !locating) {
    locating = setTimeout(
      () =>
        locate()
          .then(connect)
          .finally(() => (locating = null)),
      jittered(LOCATE_MS / 2),
    );
  }
}

/** Until a player scores in a new season, their card has their result in the last. */
function readLastSeason(whose, until) {
  const [asked, lastSeason] = [
    { board: owner()?.name, player: choice.player, season: -1 },
    { until, found: null },
  ];
  whose.lastSeason = lastSeason;
  setTimeout(async () => {
    lastSeason.found = await get("api/player", asked).catch(() => null);
    if (whose === followed && choice.player) showFollowing(frame);
  }, jittered(1000));
}

/** A screen reader hears of the followed player's place now and then, and of no other change in the table. */
function announcePlace(row) {
  const place = `${row.name} is number ${counted(row.rank)}`;
  const isNewPlayer = announced.player !== row.player;
  if (!isNewPlayer && (place === announced.place || performance.now() - announced.at < ANNOUNCE_MS)) return;
  Object.assign(announced, { place, player: row.player, at: performance.now() });
  announce(`${place}, with ${row.text}`);
}

function setPaused(paused, reconnects = true) {
  isPaused = paused;
  setText(byId("pause"), paused ? "Resume" : "Pause");
  if (reconnects) connect();
}

byId("race").open = matchMedia("(min-width: 60rem)").matches;
byId("race").ontoggle = connect;
byId("season").onchange = (event) => go({ season: event.target.value || null });
byId("pause").onclick = () => setPaused(!isPaused);
byId("unfollow").onclick = () => {
  byId("standings").focus({ preventScroll: true });
  unfollow();
};
byId("theme").onclick = () => {
  choice.theme = document.documentElement.dataset.theme =
    document.documentElement.dataset.theme === "dark" ? "light" : "dark";
  history.replaceState(null, "", linkTo({ start: choice.start }));
  connect();
};
addEventListener("popstate", takeLink);
byId("other-columns").onclick = () => {
  table.turnColumns();
  showTable();
  if (byId("standings").getBoundingClientRect().top < -innerHeight) byId("standings").scrollIntoView();
};
addEventListener("resize", () => {
  if (frame) showTable();
  if (race) showRace(race, choice.player);
});
document.addEventListener("visibilitychange", connect);
setUpSearch(() => ({ board: owner()?.name ?? choice.board, season: choice.season }), follow, announce);
watchBoards(
  (found) => {
    boards = found;
    locate().then(connect);
  },
  (error) => connection.fail(error),
);
