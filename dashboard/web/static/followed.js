// What the page finds out about the followed player, beyond their row in a frame.

import { get, jittered } from "./api.js";
import { isWithin } from "./boards.js";
import { counted } from "./dom.js";
import { PAGE_ROWS } from "./navigation.js";

const LOCATE_MS = 5000;
const NEW_SEASON_MS = 1000;
const ANNOUNCE_MS = 15000;

export class Followed {
  /** `board` is the published board or game, and `season` the one in the link. */
  constructor(player, board, season, name = player) {
    Object.assign(this, { player, board, season, name });
    /** The player's league or cohort. */
    this.home = null;
    /** The server's last answer about the player. It is of an earlier season until they score in this one. */
    this.located = null;
    /** The last frame that had their row, and the newcomer who has since taken that row over. */
    Object.assign(this, { seen: null, successor: null });
    /** True from the turn of a season until the server has said where they now belong. */
    this.isUnsure = false;
    Object.assign(this, { soughtIn: undefined, timer: null, announced: { place: "", at: -Infinity } });
  }

  /** Only a game, or a league of cohorts, has more than one place for a player to be. */
  get hasLeagues() {
    return Boolean(this.board?.leagues.length || this.board?.has_cohorts);
  }

  /** The published league that `home` is in. */
  get league() {
    return this.home && this.board?.leagues.find((each) => isWithin(this.home, each));
  }

  /** With `latest`, a player who has no score in this season is looked for in earlier ones. */
  async locate({ latest = true } = {}) {
    const asked = { board: this.board.name, season: this.season, player: this.player, latest: latest ? 1 : null };
    const found = await get("api/player", asked).catch(() => null);
    if (found) Object.assign(this, { name: found.username ?? this.player, home: found.home, located: found });
  }

  /** Call it for each frame in which they have a row. */
  see(row, frame) {
    const { position } = frame.follow ?? {};
    this.soughtIn = frame.season;
    // A frame's `follow` can be a moment behind the table.
    const isBehind = position >= frame.start && position < frame.start + PAGE_ROWS && !frame.rows.includes(row);
    if (!isBehind) Object.assign(this, { name: row.name, seen: { row, frame }, successor: null, located: null });
  }

  /** Whether this table has had their row. */
  hasLeft({ board, season }) {
    return this.seen?.frame.board === board && this.seen.frame.season === season;
  }

  /** Call it for each frame in which they have no row. `onAnswer` is called when the server has been asked. */
  lookElsewhere(frame, onAnswer) {
    if (this.hasLeft(frame) && !this.seen.isExplained) {
      this.seen.isExplained = true;
      this.findSuccessor(frame).then(onAnswer);
    }
    // What was located as the page opened is of the first frame's season.
    const isNewSeason = this.soughtIn === undefined ? !this.located : this.soughtIn !== frame.season;
    this.soughtIn = frame.season;
    if (!this.board || !((isNewSeason && frame.season) || (this.hasLeagues && this.timer === null))) return;
    if (isNewSeason && frame.season) Object.assign(this, { located: null, isUnsure: true });
    clearTimeout(this.timer);
    this.timer = setTimeout(
      async () => {
        await this.locate({ latest: isNewSeason });
        Object.assign(this, { timer: null, isUnsure: false });
        onAnswer();
      },
      jittered(isNewSeason ? NEW_SEASON_MS : LOCATE_MS),
    );
  }

  /** A board keeps no trace of a rename, so it is inferred from a table of the same size with one new row. */
  async findSuccessor({ board, size }) {
    const { row, frame } = this.seen;
    if (size !== frame.size) return;
    const sawAll = frame.rows.length === size;
    const known = new Set([...frame.rows, ...(frame.follow?.rows ?? [])].map((each) => each.player));
    const asked = { board, season: this.season, start: sawAll ? 1 : row.rank };
    const found = await get("api/standings", asked).catch(() => null);
    const others = found?.rows.filter((each) => !known.has(each.player) && (sawAll || each.score === row.score));
    if (others?.length === 1)
      this.successor = { player: others[0].player, name: others[0].username ?? others[0].player };
  }

  /** What a screen reader should hear, if anything: the followed player's new place, at most every ANNOUNCE_MS. */
  announcement(row) {
    const place = `${row.name} is ${row.unranked ? "a guest" : `number ${counted(row.rank)}`}`;
    if (place === this.announced.place || performance.now() - this.announced.at < ANNOUNCE_MS) return null;
    this.announced = { place, at: performance.now() };
    return `${place}, with ${row.text}`;
  }
}
