// The leaders' scores over time, or round by round.

import { byId, element } from "./dom.js";

const HEIGHT = 240;
const MARGIN = { top: 12, right: 12, bottom: 26 };
const CHARACTER = 7;

function shape(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

/** A player keeps their colour for as long as they are in the chart. */
const colours = new Map();

function assignColours(players) {
  for (const player of colours.keys()) if (!players.includes(player)) colours.delete(player);
  for (const player of players.filter((each) => !colours.has(each))) {
    const taken = new Set(colours.values());
    colours.set(
      player,
      [...players.keys()].find((number) => !taken.has(number)),
    );
  }
}

function timeLabels({ start, end, rounds }, width) {
  if (rounds.length) {
    const stride = Math.ceil((rounds.length * 64) / width);
    const labels = rounds.map((name, at) => [at + 1, name.length > 9 ? `${name.slice(0, 8)}…` : name]);
    return labels.filter(([number]) => (rounds.length - number) % stride === 0);
  }
  const clock = { hour: "2-digit", minute: "2-digit", second: end - start < 600e3 ? "2-digit" : undefined };
  const format = new Intl.DateTimeFormat([], end - start > 2 * 86400e3 ? { day: "numeric", month: "short" } : clock);
  return [start, (start + end) / 2, end].map((at) => [at, format.format(at)]);
}

export function showRace(race, followed) {
  const traces = race?.traces.filter((trace) => trace.points.length) ?? [];
  assignColours(traces.map((trace) => trace.player));
  const classOf = ({ player }) => `line-${colours.get(player)}${player === followed ? " followed" : ""}`;
  byId("legend").replaceChildren(
    ...traces.map((each) =>
      element("li", classOf(each), element("bdi", "name", each.name), element("span", "score", each.text)),
    ),
  );
  if (!traces.length)
    return byId("chart").replaceChildren(element("p", "notice", race ? "No scores yet." : "Loading…"));

  const width = byId("chart").clientWidth;
  const left = 10 + CHARACTER * Math.max(...race.ticks.map(([, text]) => text.length));
  const [low, high] = [race.ticks[0][0], race.ticks[race.ticks.length - 1][0]];
  const x = (at) => left + ((width - left - MARGIN.right) * (at - race.start)) / (race.end - race.start);
  const y = (score) => {
    const share = (score - low) / (high - low || 1);
    return MARGIN.top + (HEIGHT - MARGIN.top - MARGIN.bottom) * (race.lowest_wins ? share : 1 - share);
  };
  const grid = race.ticks.flatMap(([score, text]) => [
    shape("line", { x1: left, x2: width - MARGIN.right, y1: y(score), y2: y(score) }),
    shape("text", { x: left - 6, y: y(score) + 4, "text-anchor": "end" }, text),
  ]);
  const times = timeLabels(race, width - left).map(([at, text]) => {
    const anchor = at === race.start ? "start" : at === race.end ? "end" : "middle";
    return shape("text", { x: x(at), y: HEIGHT - 6, "text-anchor": anchor }, text);
  });
  const lines = traces.map((trace) => {
    // A score holds until the next one. Rounds are joined, as they have no time between them.
    const step = ([at, score]) => (race.rounds.length ? `L${x(at)} ${y(score)}` : `H${x(at)}V${y(score)}`);
    const [first, last] = [trace.points[0], trace.points[trace.points.length - 1]];
    const d = `M${x(first[0])} ${y(first[1])}${trace.points.map(step).join("")}H${x(race.end)}`;
    const end = shape("circle", { cx: x(race.end), cy: y(last[1]), r: 3.5 });
    return shape("g", { class: classOf(trace) }, shape("title", {}, trace.name), shape("path", { d }), end);
  });
  const label = `The scores of the first ${traces.length}, ${race.rounds.length ? "round by round" : "over time"}`;
  const attributes = { viewBox: `0 0 ${width} ${HEIGHT}`, role: "img", "aria-label": label };
  byId("chart").replaceChildren(shape("svg", attributes, ...grid, ...times, ...lines.reverse()));
}
