// What the page finds out about the followed player, beyond their row in a frame.

import { get, jittered } from "./api.js";
import { counted } from "./dom.js";

const LOCATE_MS = 5000;
const ANNOUNCE_MS = 15000;

export class Followed {
  /** `board` is the published board or game, and `season` the one in the link. */
  constructor(player, board, season) {
    Object.assign(this, { player, board, season, name: player });
    /** The league or cohort in which they were last found. */
    this.home = null;
    /** Their result in the season before `lastSeasonOf`. */
    this.lastSeason = null;
    Object.assign(this, { lastSeasonOf: null, isLocating: false, announced: { place: "", at: -Infinity } });
  }

  read(season) {
    return get("api/player", { board: this.board.name, season, player: this.player }).catch(() => null);
  }

  /** Only a game, or a league of cohorts, has more than one place for a player to be. */
  async locate() {
    const found = (this.board?.leagues.length || this.board?.has_cohorts) && (await this.read(this.season));
    if (found) Object.assign(this, { name: found.username ?? this.player, home: found.home });
  }

  /** Call it for each frame in which they have no row. `onAnswer` is called when the server has been asked. */
  lookElsewhere(frame, onAnswer) {
    if (frame.season && !this.season && this.board && this.lastSeasonOf !== frame.season) {
      Object.assign(this, { lastSeason: null, lastSeasonOf: frame.season });
      setTimeout(async () => {
        this.lastSeason = await this.read(-1);
        onAnswer();
      }, jittered(1000));
    }
    if (this.isLocating) return;
    this.isLocating = true;
    setTimeout(async () => {
      await this.locate();
      this.isLocating = false;
      onAnswer();
    }, jittered(LOCATE_MS));
  }

  /** What a screen reader should hear, if anything. It is told of a new place now and then, and of no other row. */
  announcement(row) {
    const place = `${row.name} is ${row.unranked ? "a guest" : `number ${counted(row.rank)}`}`;
    if (place === this.announced.place || performance.now() - this.announced.at < ANNOUNCE_MS) return null;
    this.announced = { place, at: performance.now() };
    return `${place}, with ${row.text}`;
  }
}
