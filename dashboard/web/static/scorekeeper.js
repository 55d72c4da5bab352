// The scorekeeper's page: the teams in a fixed order, a keypad under the thumb, and whether each entry is saved.

import { Cells } from "./cells.js";
import { byId, element, say, sentence, setText, whenChanged } from "./dom.js";
import { Keypad } from "./keypad.js";
import { Outbox } from "./outbox.js";
import { ignoreDoubleTaps } from "./taps.js";

const LATEST = 50;
const MARKS = { waiting: "waiting", saved: "✓ saved" };

const outbox = new Outbox(draw);
const keypad = new Keypad(enter);

let cells = null;
/** "rounds", "total" or "matches", as chosen on this phone for a board that is still empty. */
let chosenKind = null;
/** The round on screen. Each scorekeeper moves on in their own time. */
let round = null;
/** The team whose score is typed next, or the two sides of a match. */
let chosen = [];
/** Others' entries in the chosen cell when it was chosen. One that comes during the typing is easily missed. */
let seen = [];
/** The team that the name form renames, or null while the form adds a team. */
let renamed = null;
let showsLatest = false;

const hasRounds = () => outbox.state.has_rounds || (outbox.state.is_open && chosenKind === "rounds");
const hasMatches = () => outbox.state.has_matches || (outbox.state.is_open && chosenKind === "matches");
const mode = () => (hasRounds() && outbox.state.is_open ? "set" : outbox.state.mode);
const takesPoints = () => !(hasMatches() || outbox.state.is_timed || mode() === "best");
const roundTitle = (name) => outbox.state.rounds.find((each) => each.name === name)?.title;
const roundIndex = () => outbox.state.rounds.findIndex((each) => each.name === round);
const lacking = () => cells.teams.filter((team) => !cells.cell(team, round).text);
const isOnBoard = ({ sent }) => outbox.state.teams.some((team) => team.player === sent.player);
const inRound = (entry) => (entry.round ? ` · ${roundTitle(entry.round) ?? entry.round}` : "");

function button(className, onclick, ...children) {
  return Object.assign(element("button", className, ...children), { onclick });
}

/** Each handler changes what it needs to, and the page is then drawn again. */
const acting = (change) => (event) => {
  change(event);
  draw();
};

function add(fields, own) {
  try {
    outbox.add(fields, own);
  } catch {
    alert("That was not entered, since this browser does not let the page store anything.");
  }
}

function score(kind, text, players) {
  const [player, opponent = ""] = players;
  const newcomers = players.filter((each) => cells.find(each)?.joinedBy);
  add({ kind, text, player, opponent, round, newcomers }, { seen: kind === "set" ? seen : [] });
}

function enter(kind, text, isTyped) {
  score(kind, text, chosen);
  if (!isTyped) return;
  const at = cells.teams.findIndex((team) => team.player === chosen[0]);
  const others = round && !hasMatches() ? lacking() : [];
  const next = others.find((team) => cells.teams.indexOf(team) > at) ?? others[0];
  choose(next ? [next.player] : []);
}

function choose(players) {
  [chosen, showsLatest, byId("naming").hidden] = [players, false, true];
  seen = cells.seenIn({ player: players[0], round });
  draw();
  byId("teams").querySelector(".chosen")?.scrollIntoView({ block: "center" });
}

function pick(player) {
  if (hasMatches() && chosen.includes(player)) choose(chosen.filter((each) => each !== player));
  else choose(hasMatches() && chosen.length === 1 ? [chosen[0], player] : [player]);
}

function undo(entry) {
  const of = cells.describe(entry);
  if (!entry.edit && !confirm(`Someone else entered this. Undo ${of}?`)) return;
  add(entry.edit ? { kind: "undo" } : { kind: "undo", text: entry.id }, { undoes: entry.edit?.sent.id, of });
}

function undoLast(entry) {
  undo(entry);
  // The turn goes back, so that the right score can be typed at once.
  if (chosen.length && !hasMatches() && entry.round === round && cells.find(entry.player)) choose([entry.player]);
}

function askForName(team) {
  [renamed, chosen, showsLatest, byId("naming").hidden] = [team, [], false, false];
  const label = team ? "New name" : "The team's name";
  Object.assign(byId("name"), { value: team?.name ?? "", placeholder: label, ariaLabel: label });
  setText(byId("name-save"), team ? "Rename" : "Add");
  byId("name").focus();
}

function saveName(event) {
  event.preventDefault();
  const name = byId("name").value.trim().replace(/\s+/g, " ").normalize();
  const namesake = cells.find(name);
  if (namesake && namesake.player !== renamed?.player) {
    byId("name").setCustomValidity(`${namesake.name} is on the list already.`);
    byId("name").reportValidity();
  } else if (name) {
    if (!renamed) add({ kind: "join", player: name, round, for_matches: hasMatches() });
    else if (name !== renamed.name) add({ kind: "rename", player: renamed.player, text: name });
    [byId("name").value, byId("naming").hidden] = ["", Boolean(renamed)];
    byId("name").focus();
  }
}

function draw() {
  drawStatus();
  const { state, edits } = outbox;
  if (!state) return;
  cells = new Cells(state, edits);
  // A name that has reached the board must not come back from this phone after a rename.
  const arrived = edits.find((edit) => edit.sent.kind === "join" && edit.submission === null && isOnBoard(edit));
  if (arrived) return outbox.remove(arrived);
  // After a reload, an edit that still waits tells what was chosen.
  const first = edits.find((edit) => edit.status === "waiting")?.sent;
  chosenKind ??= first && (first.round ? "rounds" : first.for_matches ? "matches" : "total");
  const asks = state.is_open && !chosenKind;
  chosen = chosen.filter((player) => cells.teams.some((team) => team.player === player));
  document.title = `Scorekeeper · ${state.title}`;
  setText(byId("title"), state.title);
  [byId("frozen").hidden, byId("kinds").hidden] = [!state.frozen, !asks];
  drawRound();
  drawWarnings();
  [byId("teams").hidden, byId("latest").hidden] = [showsLatest, !showsLatest];
  if (showsLatest) drawLatest();
  else drawTeams();
  drawFooter(asks);
}

function drawStatus() {
  const count = (status) => outbox.edits.filter((edit) => edit.status === status).length;
  const [waiting, refused] = [count("waiting"), count("refused")];
  document.body.dataset.state = outbox.problem || refused ? "stale" : waiting ? "waiting" : "live";
  const calm = outbox.problem ? "Not connected" : "All saved";
  setText(byId("status"), waiting ? `${waiting} waiting` : refused ? `${refused} not saved` : calm);
  const promise = outbox.state ? " Your entries wait on this phone." : "";
  say(byId("problem"), outbox.problem && `${sentence(outbox.problem)}.${promise}`);
}

function drawRound() {
  const { rounds, rounds_begun } = outbox.state;
  byId("rounds").hidden = !hasRounds();
  if (!hasRounds()) round = null;
  if (!hasRounds()) return;
  const used = new Set(cells.entries.map((entry) => entry.round));
  const last = Math.max(
    0,
    rounds_begun - 1,
    rounds.findLastIndex((each) => used.has(each.name)),
  );
  if (roundIndex() < 0) round = rounds[last].name;
  const done = cells.teams.length - lacking().length;
  setText(byId("round"), roundTitle(round));
  setText(byId("progress"), hasMatches() ? "" : `${done} of ${cells.teams.length}`);
  byId("previous-round").disabled = roundIndex() === 0;
  byId("next-round").disabled = roundIndex() > last || roundIndex() === rounds.length - 1 || !cells.teams.length;
}

function turnRound(step) {
  round = outbox.state.rounds[roundIndex() + step].name;
  choose([]);
}

/** Rows are kept, so that a tap that is under way still lands when another scorekeeper's entry arrives. */
function drawTeams() {
  const inlinePoints = takesPoints() && !round ? ["1", "5"] : [];
  whenChanged(byId("teams"), [cells.teams.map((team) => [team.player, team.name]), inlinePoints], () => {
    const rows = cells.teams.map(({ player, name }) => {
      const value = element("span", "value", element("strong"), element("small"));
      const taps = inlinePoints.map((points) => {
        const tap = button("tap", () => score("add", points, [player]), `+${points}`);
        return Object.assign(tap, { ariaLabel: `+${points} for ${name}` });
      });
      return element(
        "li",
        "",
        button("team", () => pick(player), element("bdi", "", name), value),
        ...taps,
      );
    });
    byId("teams").replaceChildren(...rows);
  });
  cells.teams.forEach((team, at) => {
    const [row, { text, status }] = [byId("teams").children[at], cells.cell(team, round)];
    row.className = [status && `is-${status}`, chosen.includes(team.player) && "chosen"].filter(Boolean).join(" ");
    setText(row.querySelector("strong"), text || "–");
    setText(row.querySelector("small"), MARKS[status] ?? "");
  });
}

function drawLatest() {
  const entries = cells.entries.slice(-LATEST).reverse();
  whenChanged(byId("latest"), entries, () => {
    const rows = entries.map((entry) => {
      const status = entry.edit?.status;
      const about = element("small", "", `${status ? `Yours · ${MARKS[status]}` : "Someone else's"}${inRound(entry)}`);
      const words = element("p", "", element("bdi", "", sentence(cells.describe(entry))), about);
      return element(
        "li",
        status && `is-${status}`,
        words,
        button("tap", () => undo(entry), "Undo"),
      );
    });
    byId("latest").replaceChildren(...rows);
  });
}

function drawWarnings() {
  const refusals = outbox.edits.filter((edit) => edit.status === "refused");
  const warnings = [...refusals.map(refusalWarning), ...cells.clashes().map(clashWarning)];
  whenChanged(byId("warnings"), warnings, () => {
    const items = warnings.map(({ text, answers }) => {
      const buttons = answers.map(([label, answer]) => button("", acting(answer), label));
      return element("li", "", element("p", "", text), ...buttons);
    });
    byId("warnings").replaceChildren(...items);
  });
}

function refusalWarning(edit) {
  const text = `Not saved: ${cells.describe({ ...edit.sent, of: edit.of })}${inRound(edit.sent)}. ${sentence(edit.cause)}.`;
  return { about: edit.sent.id, text, answers: [["OK", () => outbox.remove(edit)]] };
}

function clashWarning({ mine, theirs }) {
  const about = [mine.id, theirs.id];
  const keep = () => outbox.store({ ...mine.edit, seen: cells.seenIn(mine) });
  const entries = cells.in(mine);
  const later = entries.indexOf(mine) > entries.indexOf(theirs) ? mine : theirs;
  if (mine.kind === "match") {
    const text = `You entered ${cells.describe(mine)}, and someone else ${cells.describe(theirs)}. Both count.`;
    return {
      about,
      text,
      answers: [
        ["Keep both", keep],
        // Both phones offer to undo the same entry, so that the match is not lost if both tap.
        [later === mine ? "Undo mine" : "Undo theirs", () => undo(later)],
      ],
    };
  }
  const both = `you entered ${Cells.amount(mine)}, and someone else ${Cells.amount(theirs)}`;
  const change = () => {
    round = mine.round;
    choose([mine.player]);
  };
  const text = `${cells.nameOf(mine.player)}${inRound(mine)}: ${both}. ${later === mine ? "Yours" : "Theirs"} came last, and stands.`;
  return {
    about,
    text,
    answers: [
      ["Leave it", keep],
      ["Change it", change],
    ],
  };
}

function drawFooter(asks) {
  const isTyping = chosen.length === (hasMatches() ? 2 : 1);
  const team = cells.teams.find((each) => each.player === chosen[0]);
  if (isTyping) {
    keypad.show({
      cell: JSON.stringify([chosen, round]),
      label: chosen.map((player) => cells.nameOf(player)).join(" v "),
      kind: hasMatches() ? "match" : mode(),
      present: cells.cell(team, round).text,
      isTimed: outbox.state.is_timed,
      takesPoints: takesPoints(),
      allowsJokers: outbox.state.allows_jokers,
    });
  } else keypad.hide();
  // In a league, Rename is offered after the first of the two taps.
  const canRename = chosen.length === 1 && !team.joinedBy;
  byId("rename").hidden = !canRename;
  setText(byId("add"), canRename ? "Rename" : "Add a team");
  byId("add").onclick = acting(() => askForName(canRename ? team : null));
  byId("bar").hidden = isTyping || asks;
  byId("show-latest").ariaPressed = String(showsLatest);
  const isListing = !(isTyping || showsLatest) && cells.teams.length > 0;
  const hint = chosen.length ? "Now tap the other side." : "For a match, tap the home side.";
  say(byId("hint"), isListing && hasMatches() && hint);
  const isComplete = isListing && round && !hasMatches() && !lacking().length && !byId("next-round").disabled;
  say(byId("start-round"), isComplete && `Go on to ${outbox.state.rounds[roundIndex() + 1].title}`);
  const last = cells.entries.findLast((entry) => entry.edit);
  setText(byId("undo"), last ? `Undo ${cells.describe(last, last.opponent ? 20 : 36)}` : "");
  Object.assign(byId("undo"), { disabled: !last, onclick: () => undoLast(last) });
}

byId("kinds").onclick = acting(({ target }) => {
  chosenKind = target.closest("button")?.dataset.kind;
  if (chosenKind) askForName(null);
});
byId("previous-round").onclick = () => turnRound(-1);
byId("next-round").onclick = () => turnRound(1);
byId("start-round").onclick = () => {
  turnRound(1);
  choose(
    lacking()
      .slice(0, 1)
      .map((team) => team.player),
  );
};
byId("rename").onclick = acting(() => askForName(cells.teams.find((team) => team.player === chosen[0])));
byId("naming").onsubmit = acting(saveName);
byId("name").oninput = () => byId("name").setCustomValidity("");
byId("name-close").onclick = byId("close").onclick = () => choose([]);
byId("show-latest").onclick = acting(() => {
  [showsLatest, chosen, byId("naming").hidden] = [!showsLatest, [], true];
  byId("latest").parentNode.scrollTop = 0;
});
ignoreDoubleTaps("#save, #overwrite, #undo, #close, #start-round, #latest, #warnings, .team");
