// The first few rows on a transparent page, for streaming software.

import { boardOf, tabsNamed, watchBoards } from "./boards.js";
import { Connection } from "./connection.js";
import { byId } from "./dom.js";
import { showHeading, showStatus } from "./heading.js";
import { Table } from "./table.js";

const link = new URLSearchParams(location.search);
const table = new Table(byId("table"));

const connection = new Connection((frame) => {
  showHeading(frame);
  table.show(frame, frame.rows, { mostColumns: 1 });
}, showStatus);

watchBoards(
  (boards) => {
    const board = boardOf(tabsNamed(boards, link.get("board"))[0]);
    connection.open({ board, season: link.get("season"), count: link.get("count") ?? 5 });
  },
  (error) => connection.fail(error),
);
