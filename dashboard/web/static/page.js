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
import { setUpSearch } from "./search.js";
import { Table } from "./table.js";

const OUT_OF_DATE = "The standings are out of date";
const STATE_WORDS = { live: "Live again", paused: "Paused", stale: OUT_OF_DATE, outdated: OUT_OF_DATE };

let boards = [];
let choice = choiceInLink();
let followed = null;
let [frame, race] = [null, null];
/** The board and season of the stream. */
let shown = null;
let isPaused = false;
let announcedState = "live";
let hasJustPicked = false;

const table = new Table(byId("table"), (player) => (player === choice.player ? unfollow() : followRow(player)));
const connection = new Connection(showFrame, (state, age, cause) => {
  showStatus(state, age, cause);
  if (state !== announcedState) announce(STATE_WORDS[state]);
  announcedState = state;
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
  return followed?.home && tabs.some(isOpen) ? followed.home : boardOf(tabs[0]);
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
  if (!player) followed = null;
  else if (player !== followed?.player || season !== followed.season || owner()?.name !== followed.board?.name) {
    followed = new Followed(player, owner(), season);
    await followed.locate();
  }
  connect();
}

/** The link then names the whole game, and so goes with the player to another league. */
function followMatch(player) {
  hasJustPicked = true;
  go({ player, board: owner()?.name });
}

function followRow(player) {
  const isHall = frame.league === "hall";
  hideCard();
  followed = Object.assign(new Followed(player, owner(), choice.season), { home: isHall ? null : frame.board });
  hasJustPicked = true;
  go({ player, start: choice.start, board: isHall ? frame.board : owner()?.name });
}

function unfollow() {
  // The table stays where it is.
  go({ player: null, board: shownBoard(), start: choice.start });
}

function connect() {
  if (!boards.length) return;
  const [board, { season, player, start }] = [shownBoard(), choice];
  if (shown !== JSON.stringify([board, season])) {
    race = null;
    showRace(race);
  }
  shown = JSON.stringify([board, season]);
  showNavigation(board);
  // A phone in a pocket needs no frames, and a browser allows only six connections to one server.
  if (isPaused || document.hidden) connection.pause();
  else connection.open({ board, season, start, player, race: byId("race").open ? 1 : null });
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

function showFrame(received) {
  frame = received;
  if (frame.start > Math.max(1, frame.size)) {
    history.replaceState(null, "", linkTo({ start: frame.size > PAGE_ROWS ? startOfPage(frame.size) : null }));
    return void takeLink();
  }
  showHeading(frame, ownerOf(boards, frame.board));
  showTable();
  say(byId("notice"), frame.notice);
  say(byId("news"), frame.news && (frame.cohort ? `Last season: ${frame.news}` : frame.news));
  showPages(frame, turnTo);
  showCohorts(frame, owner() && tabsOf(owner()).find((tab) => tab.has_cohorts && isWithin(frame.board, tab))?.name, go);
  showSeasons(frame, owner()?.name ?? frame.board, choice.season);
  if (frame.race) {
    race = frame.race;
    showRace(race, choice.player);
  }
  if (followed) showFollowing();
}

function showTable() {
  table.show(frame, frame.rows, { lit: [choice.player] });
  say(byId("other-columns"), frame.rows.length && table.hiddenColumns && `Other columns (${table.hiddenColumns})`);
}

function turnTo(start) {
  go({ start: start > 1 ? start : null });
  if (byId("standings").getBoundingClientRect().top < 0) byId("standings").scrollIntoView();
}

function showFollowing() {
  const row = followedRow(frame, followed.player);
  followed.name = row?.name ?? followed.name;
  showCard(frame, followed);
  // On a phone the card can be far above the row that was tapped.
  if (hasJustPicked) byId("follow").scrollIntoView({ block: "nearest" });
  hasJustPicked = false;
  const words = row && followed.announcement(row);
  if (words) announce(words);
  if (!frame.follow) return;
  const { position } = frame.follow;
  const isOffPage = position && !frame.rows.includes(row);
  const isElsewhere = !row && followed.home && followed.home !== frame.board;
  say(byId("locate"), isOffPage ? "Show in the table" : isElsewhere ? "Show their league" : "");
  byId("locate").onclick = () => (position ? turnTo(startOfPage(position)) : go({ board: owner().name }));
  if (!row) followed.lookElsewhere(frame, connect);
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
setUpSearch(() => ({ board: owner()?.name ?? choice.board, season: choice.season }), followMatch, announce);
watchBoards(
  (found) => {
    boards = found;
    locateAndConnect();
  },
  (error) => connection.fail(error),
);
