// The first few rows on a transparent page, for streaming software.

import { boardOf, ownerOf, tabsNamed, watchBoards } from "./boards.js";
import { Connection } from "./connection.js";
import { byId, whenChanged } from "./dom.js";
import { showHeading, showStatus } from "./heading.js";
import { shrinkToFit } from "./shrink.js";
import { Table } from "./table.js";

const POLL_MS = 400;

const link = new URLSearchParams(location.search);
const [player, count] = [link.get("player"), link.get("count") ?? 5];
const table = new Table(byId("table"));
let published = [];

const connection = new Connection(showFrame, showStatus, POLL_MS);

function showFrame(frame) {
  showHeading(frame, ownerOf(published, frame.board));
  const isBelow = !frame.rows.some((row) => row.player === player);
  const own = isBelow ? (frame.follow?.rows.filter((row) => row.player === player) ?? []) : [];
  table.show(frame, [...frame.rows, ...own], { lit: [player], scoreOnly: true });
  whenChanged(document.body, [document.title, frame.state, frame.rows, own, innerWidth, innerHeight], () => {
    shrinkToFit(document.querySelectorAll("h1, .name"));
  });
}

document.documentElement.style.setProperty("--rows", Number(count) + Boolean(player));
watchBoards(
  (boards) => {
    published = boards;
    const board = boardOf(tabsNamed(boards, link.get("board"))[0]);
    connection.open({ board, season: link.get("season"), count, player });
  },
  (error) => connection.fail(error),
);
