// The spectators' page. All that a spectator chooses is kept in the link.

import { address } from "./api.js";
import { boardOf, isWithin, ownerOf, tabsNamed, tabsOf, watchBoards } from "./boards.js";
import { followedRow, hideCard, showCard } from "./card.js";
import { Connection } from "./connection.js";
import { byId, say, setText } from "./dom.js";
import { Followed } from "./followed.js";
import { showHeading, showStatus } from "./heading.js";
import { PAGE_ROWS, showCohorts, showMenu, showPages, showSeasons, showTabs, startOfPage } from "./navigation.js";
import { showRace } from "./race.js";
import { hideResults, showResults } from "./results.js";
import { setUpSearch } from "./search.js";
import { Table } from "./table.js";

const OUT_OF_DATE = "The standings are out of date";
const NEWS_MS = 10000;
/** In pixels. A narrower league table has only its essential columns. */
const LEAGUE_WIDTH = 480;
const STATE_WORDS = { live: "Live again", paused: "Paused", stale: OUT_OF_DATE, outdated: OUT_OF_DATE };

let boards = [];
let choice = choiceInLink();
let followed = null;
/** The followed player whose league the server has been asked for. */
let locating = null;
/** The frame on screen, and the stream's latest. */
let [frame, received] = [null, null];
let [race, news] = [null, null];
/** The board and season of the stream. */
let shown = null;
let isPaused = false;
let announcedState = "live";
/** The selector of what to bring into view when a frame has drawn it. */
let scrollTarget = null;

const table = new Table(byId("table"), (player) => (player === choice.player ? unfollow() : followRow(player)));
const connection = new Connection(showFrame, (state, age, cause) => {
  showStatus(state, age, cause);
  if (state !== announcedState) announce(STATE_WORDS[state]);
  announcedState = state;
});
/** Fetches the race during a pause, and closes once it has come. */
const pausedRace = new Connection(takeRace, () => {});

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
  const own =
    followed?.home && tabs.find((tab) => isWithin(followed.home, tab) && (tabs.length > 1 || tab.has_cohorts));
  // A player has no cohort until their first score of the season.
  return own && own.name !== followed.home ? followed.home : boardOf(own || tabs[0]);
}

function go(change) {
  if (linkTo(change) !== location.pathname + location.search) history.pushState(null, "", linkTo(change));
  takeLink();
}

function takeLink() {
  choice = choiceInLink();
  setPaused(false);
  locateAndConnect();
}

/** A followed player is found first, so that the page opens on their league. */
async function locateAndConnect() {
  if (!boards.length) return;
  const { player, season } = choice;
  if (player !== followed?.player) hideCard();
  if (!player) [followed, scrollTarget] = [null, null];
  else if (player !== followed?.player || season !== followed.season || owner()?.name !== followed.board?.name) {
    const sought = new Followed(player, owner(), season, player === followed?.player ? followed.name : player);
    followed = sought;
    if (sought.hasLeagues) {
      locating = sought;
      showLoading();
      showNavigation(shownBoard());
      await sought.locate();
      if (locating === sought) locating = null;
    }
  }
  connect();
}

/** The new link names the whole game, so that the page follows the player into another league. */
function followMatch(player, board) {
  const found = ownerOf(boards, board);
  scrollTarget = "#follow";
  go({ player, board: found?.name, season: found === owner() ? choice.season : null });
}

function followRow(player) {
  const isHall = frame.league === "hall";
  hideCard();
  followed = Object.assign(new Followed(player, owner(), choice.season), { home: isHall ? null : frame.board });
  scrollTarget = "#follow";
  go({ player, start: choice.start, board: isHall ? frame.board : owner()?.name });
}

function unfollow() {
  // The table stays where it is.
  go({ player: null, board: shownBoard(), start: choice.start });
}

const isLocating = () => locating !== null && locating === followed;

function connect() {
  if (!boards.length || isLocating()) return;
  const [board, { season, player, start }] = [shownBoard(), choice];
  if (shown !== JSON.stringify([board, season])) {
    [shown, received, race] = [JSON.stringify([board, season]), null, null];
    showLoading();
    showRace(race);
  }
  showNavigation(board);
  const wantsRace = byId("race").open && !document.hidden;
  // A phone in a pocket needs no frames, and a browser allows only six connections to one server.
  if (isPaused || document.hidden) connection.pause();
  else connection.open({ board, season, start, player, race: wantsRace ? 1 : null });
  if (isPaused && wantsRace && !race) pausedRace.open({ board, season, race: 1 });
  else pausedRace.pause();
  // The stream goes on, but its last frame may have followed another player.
  if (received && !frame) showFrame({ ...received, follow: undefined });
}

/** Clears the last table, so that none of it shows under another board's tab. */
function showLoading() {
  frame = null;
  document.body.classList.add("loading");
  table.clear();
  hideResults();
  setText(byId("title"), [owner()?.event, owner()?.title].filter(Boolean).join(" · ") || "Standings");
  say(byId("notice"), "Loading…");
}

function showNavigation(board) {
  const tab = (each, isCurrent, more) => ({ title: each.title, isCurrent, change: { board: each.name, ...more } });
  const boardTabs = boards.map((each) => tab(each, each === owner(), { season: null }));
  showMenu(byId("board-menu"), boards[0].event ? boardTabs : [], go);
  showTabs(byId("boards"), boardTabs, linkTo, go);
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

function showFrame(latest) {
  received = latest;
  if (isLocating()) return;
  frame = latest;
  if (frame.start > Math.max(1, frame.size)) {
    history.replaceState(null, "", linkTo({ start: frame.size > PAGE_ROWS ? startOfPage(frame.size) : null }));
    return void takeLink();
  }
  document.body.classList.remove("loading");
  showHeading(frame, ownerOf(boards, frame.board));
  showTable();
  say(byId("notice"), frame.notice);
  showNews();
  showResults(frame, choice.season, choice.player);
  showPages(frame, turnTo);
  showCohorts(frame, owner() && tabsOf(owner()).find((tab) => tab.has_cohorts && isWithin(frame.board, tab))?.name, go);
  showSeasons(frame, owner()?.name ?? frame.board, choice.season);
  takeRace(frame);
  if (followed) showFollowing();
}

/** An upright phone shows the same columns of every league table, and leaves the names to wrap. */
function showTable() {
  const essential = frame.columns.filter((column) => column.essential).length;
  const tier = (column) => (column.importance ? (column.essential ? 1 : 2) : 0);
  const inOrder = [...frame.columns].sort((a, b) => tier(a) - tier(b) || a.importance - b.importance);
  const columns = frame.columns.map((column) => ({ ...column, importance: inOrder.indexOf(column) }));
  const exactly = byId("standings").clientWidth < LEAGUE_WIDTH ? essential : 0;
  byId("standings").classList.toggle("tight", exactly > 0);
  table.show({ ...frame, columns }, frame.rows, { lit: [choice.player], exactly });
  say(byId("other-columns"), frame.rows.length && table.hiddenColumns && `Other columns (${table.hiddenColumns})`);
}

function takeRace(from) {
  if (!from.race) return;
  race = from.race;
  showRace(race, choice.player);
  pausedRace.pause();
}

/** An announcement stays when the page moves with the followed player to their new league. */
function showNews() {
  if (frame.news) {
    const text = frame.cohort ? `Last season: ${frame.news}` : frame.news;
    news = { text, link: location.search, board: frame.board, until: performance.now() + NEWS_MS };
  }
  const isCarried = news?.link === location.search && news.board !== frame.board && performance.now() < news.until;
  say(byId("news"), (frame.news || isCarried) && news.text);
}

function turnTo(start) {
  go({ start: start > 1 ? start : null });
  if (byId("standings").getBoundingClientRect().top < 0) byId("standings").scrollIntoView();
}

function showFollowing() {
  const row = followedRow(frame, followed.player);
  if (row) followed.see(row, frame);
  else if (frame.follow) followed.lookElsewhere(frame, takeAnswer);
  showCard(frame, followed);
  scrollIfWanted();
  const words = row && followed.announcement(row);
  if (words) announce(words);
  // The cohort was theirs last season, and the page is about to move on.
  if (!row && frame.cohort > frame.cohorts && frame.board === followed.home) say(byId("notice"), "");
  if (!frame.follow) return;
  const [label, action] = shortcut(frame.follow.position);
  say(byId("locate"), label);
  byId("locate").onclick = action;
}

function takeAnswer() {
  connect();
  if (followed && frame?.follow?.player === followed.player) showFollowing();
}

/** The card's button, and what it does. */
function shortcut(position) {
  const { successor, home, league } = followed;
  if (position) return ["Show in the table", () => showInTable(position)];
  if (successor && followed.hasLeft(frame)) {
    return [`Follow ${successor.name}`, () => go({ player: successor.player, start: choice.start })];
  }
  const isElsewhere = home && followed.hasLeagues && !isWithin(frame.board, { name: home });
  return isElsewhere ? [`Show their ${league ? "league" : "cohort"}`, () => go({ board: owner().name })] : [""];
}

function showInTable(position) {
  scrollTarget = "#table .lit";
  if (!scrollIfWanted()) go({ start: position > PAGE_ROWS ? startOfPage(position) : null });
}

/** On a phone, the card and the player's row can be far apart. Returns whether the target is on the page yet. */
function scrollIfWanted() {
  const node = scrollTarget && document.querySelector(scrollTarget);
  if (!node) return false;
  node.scrollIntoView({ block: scrollTarget === "#follow" ? "nearest" : "center" });
  scrollTarget = null;
  return true;
}

function setPaused(paused) {
  isPaused = paused;
  setText(byId("pause"), paused ? "Resume" : "Pause");
}

byId("race").open = matchMedia("(min-width: 60rem)").matches;
byId("race").ontoggle = connect;
byId("season").onchange = (event) => go({ season: event.target.value || null });
byId("pause").onclick = () => {
  setPaused(!isPaused);
  connect();
};
byId("unfollow").onclick = () => {
  byId("standings").focus({ preventScroll: true });
  unfollow();
};
byId("theme").onclick = () => {
  const { dataset } = document.documentElement;
  choice.theme = dataset.theme = dataset.theme === "dark" ? "light" : "dark";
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
setUpSearch(
  () => ({ board: owner()?.name ?? choice.board, season: choice.season }),
  (name) => ownerOf(boards, name)?.title ?? name,
  followMatch,
  announce,
);
watchBoards(
  (found) => {
    boards = found;
    locateAndConnect();
  },
  (error) => connection.fail(error),
);
