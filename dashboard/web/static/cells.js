// What the server's state and this phone's edits say together. A cell is one team's score in one round, or one match.

/** Two matches between the same sides may be one, if they are entered within this time. */
const SAME_MATCH_SECONDS = 3600;

const keyOf = ({ player, opponent, round }) => JSON.stringify([round ?? "", ...[player, opponent ?? ""].sort()]);
const isJoin = (entry) => entry.kind === "join" || (entry.kind === "add" && /^[0:.]+$/.test(entry.text));
const alike = (a, b) => a.toLowerCase() === b.toLowerCase();
const byName = new Intl.Collator(undefined, { numeric: true }).compare;

export class Cells {
  constructor(state, edits) {
    const live = edits.filter((edit) => edit.status !== "refused");
    const undos = live.filter((edit) => edit.sent.kind === "undo");
    const undone = new Set(undos.map((edit) => edit.undoes ?? edit.sent.text));
    const own = live.filter((edit) => !["undo", "rename"].includes(edit.sent.kind) && !undone.has(edit.sent.id));
    const bySubmission = new Map(live.map((edit) => [edit.submission, edit]));
    const saved = state.submissions.map((each) => {
      const edit = bySubmission.get(each.id);
      // Only the phone that entered a held score knows it.
      return edit ? { ...each, kind: edit.sent.kind, text: each.text ?? edit.sent.text, edit } : each;
    });
    const waiting = own.filter((edit) => edit.status === "waiting").map((edit) => ({ ...edit.sent, edit }));

    /** Everyone's entries, oldest first. An entry from this phone has its `edit`. */
    this.entries = [...saved, ...waiting].filter((each) => !(undone.has(each.id) || undone.has(each.edit?.sent.id)));
    this.held = new Set(state.submissions.filter((each) => each.text === null).map((each) => each.id));
    this.byCell = new Map();
    for (const entry of this.entries) this.byCell.set(keyOf(entry), [...this.in(entry), entry]);

    const renames = live.filter((edit) => edit.sent.kind === "rename" && edit.status === "waiting");
    const names = new Map(renames.map(({ sent }) => [sent.player, sent.text]));
    this.teams = state.teams.map((team) => ({ ...team, name: names.get(team.player) ?? team.name }));
    for (const edit of own.filter((each) => each.sent.kind === "join")) {
      const { player } = edit.sent;
      const isAwaited = edit.status === "waiting" || state.joins_by_result;
      if (isAwaited && !this.find(player)) this.teams.push({ player, name: player, cells: {}, joinedBy: edit });
    }
    this.teams.sort((a, b) => byName(a.name, b.name));
  }

  find(name) {
    return this.teams.find((team) => alike(team.player, name) || alike(team.name, name));
  }

  nameOf(player) {
    return this.teams.find((team) => team.player === player)?.name ?? player;
  }

  in(cell) {
    return this.byCell.get(keyOf(cell)) ?? [];
  }

  /** A cell's `text`, which is empty until the team has a score there, and the `status` of its last entry. */
  cell(team, round) {
    const entries = this.in({ player: team.player, round });
    const scores = entries.filter((entry) => !isJoin(entry));
    const stored = team.cells[round ?? ""] ?? "";
    let text = round && entries.length && !scores.length ? "" : stored;
    let points = 0;
    for (const entry of scores.filter((each) => this.held.has(each.id) || each.edit?.status === "waiting")) {
      if (entry.text === null) [text, points] = [round && round === team.joker ? "held ×2" : "held", 0];
      else if (entry.kind === "add" && /^\d+$/.test(entry.text)) points += Number(entry.text);
      else if (entry.kind === "add") text = `${text} +${entry.text}`.replace("+-", "-");
      else [text, points] = [entry.text, 0];
    }
    const status = (round && !text ? entries.filter((each) => each.edit?.status === "waiting") : entries).at(-1)?.edit
      ?.status;
    return { text: `${text}${points ? ` +${points}` : ""}`.trim(), status };
  }

  /** Each cell where this phone's entry, `mine`, competes with one that this phone had not seen, `theirs`. */
  clashes() {
    return [...this.byCell.values()].flatMap((all) => {
      const entries = all.filter((entry) => !isJoin(entry));
      const mine = entries.findLast((entry) => entry.edit);
      if (!mine || mine.edit.status === "waiting") return [];
      const seen = entries.flatMap((entry) => entry.edit?.seen ?? []);
      const compete = (earlier, later) =>
        (later.kind === "match" && later.at - earlier.at < SAME_MATCH_SECONDS) ||
        (later.kind === "set" && !(earlier.kind === "set" && later.text !== null && earlier.text === later.text));
      const theirs = entries.findLast(
        (other, at) =>
          !(other.edit || seen.includes(other.id)) &&
          entries.some((each, own) => each.edit && (own < at ? compete(each, other) : compete(other, each))),
      );
      return theirs ? [{ mine, theirs }] : [];
    });
  }

  /** The ids of others' entries in the cell, as they are on the screen now. */
  seenIn(cell) {
    return this.in(cell).flatMap((entry) => (entry.edit ? [] : [entry.id]));
  }

  /** Such as "+5" or "2-1". */
  static amount({ kind, text }) {
    if (text === null) return "a held score";
    return kind === "add" && !text.startsWith("-") ? `+${text}` : text;
  }

  /** Beyond `longest`, a name loses its middle, since long names often differ only at the end. */
  describe(entry, longest = Infinity) {
    const [name, opponent] = [entry.player, entry.opponent].map((player) => {
      const letters = [...(this.nameOf(player) ?? "")];
      if (letters.length > longest) letters.splice(longest / 2, letters.length - longest, "…");
      return letters.join("");
    });
    if (entry.kind === "undo") return `Undo of ${entry.of}`;
    if (entry.kind === "rename") return `${name} as ${entry.text}`;
    if (entry.kind === "match") return `${name} ${entry.text ?? "v"} ${opponent}`;
    return isJoin(entry) ? `adding ${name}` : `${Cells.amount(entry)} for ${name}`;
  }
}
