// The links and buttons that choose a board, a league, a cohort, a season or a page.

import { get, jittered } from "./api.js";
import { byId, counted, element, setText, whenChanged } from "./dom.js";

export const PAGE_ROWS = 25;
const MOST_TABS_WITHOUT_MENU = 5;

export const startOfPage = (position) => position - ((position - 1) % PAGE_ROWS);

/** Each tab is a title, whether it is current, and the change of choice that it makes. */
export function showTabs(node, tabs, linkTo, go) {
  node.hidden = tabs.length < 2;
  const described = tabs.map((tab) => [tab, linkTo(tab.change)]);
  whenChanged(node, described, () => {
    const focused = [...node.children].indexOf(document.activeElement);
    node.replaceChildren(...described.map(([tab, href]) => link(tab, href, go)));
    node.children[focused]?.focus();
    const current = node.querySelector("[aria-current]");
    if (current) node.scrollLeft = current.offsetLeft - node.offsetLeft - (node.clientWidth - current.offsetWidth) / 2;
  });
}

/** A list of all the tabs, where there are too many to see at once. */
export function showMenu(select, tabs, go) {
  select.hidden = tabs.length <= MOST_TABS_WITHOUT_MENU;
  whenChanged(select, tabs, () => {
    select.replaceChildren(...tabs.map((tab) => new Option(tab.title, tab.title, false, tab.isCurrent)));
    select.onchange = () => go(tabs[select.selectedIndex].change);
  });
}

function link(tab, href, go) {
  const node = element("a", "", element("bdi", "", tab.title));
  node.href = href;
  if (tab.isCurrent) node.setAttribute("aria-current", "page");
  node.onclick = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(tab.change);
  };
  return node;
}

/** A button that was disabled outright would drop the keyboard's focus. */
function offer(id, isPossible, action) {
  byId(id).setAttribute("aria-disabled", !isPossible);
  byId(id).onclick = isPossible ? action : null;
}

export function showPages(frame, turnTo) {
  const last = startOfPage(Math.max(1, frame.size));
  byId("pages").hidden = last === 1;
  const end = Math.min(frame.size, frame.start + PAGE_ROWS - 1);
  setText(byId("range"), `${counted(frame.start)}–${counted(end)} of ${counted(frame.size)}`);
  offer("first-page", frame.start > 1, () => turnTo(1));
  offer("previous-page", frame.start > 1, () => turnTo(frame.start - PAGE_ROWS));
  offer("next-page", frame.start < last, () => turnTo(frame.start + PAGE_ROWS));
  offer("last-page", frame.start < last, () => turnTo(last));
}

/** `league` is the name of the league's board, or null where only one cohort is published. */
export function showCohorts(frame, league, go) {
  byId("cohorts").hidden = !(league && frame.cohort && (frame.cohorts > 1 || frame.cohort > 1));
  if (byId("cohorts").hidden) return;
  setText(
    byId("cohort"),
    `Cohort ${counted(frame.cohort)}${frame.cohort > frame.cohorts ? "" : ` of ${counted(frame.cohorts)}`}`,
  );
  const previous = Math.max(1, Math.min(frame.cohort - 1, frame.cohorts));
  offer("previous-cohort", frame.cohort > 1, () => go({ board: `${league}/${previous}` }));
  offer("next-cohort", frame.cohort < frame.cohorts, () => go({ board: `${league}/${frame.cohort + 1}` }));
}

/** `chosen` is the season in the link, if any. The list is read again when the frame's season changes. */
export function showSeasons(frame, owner, chosen) {
  const select = byId("season");
  const wanted = JSON.stringify([owner, frame.season, chosen]);
  if (select.dataset.wanted === wanted) return;
  select.dataset.wanted = wanted;
  if (frame.season === null) {
    select.hidden = true;
    return;
  }
  (async function read() {
    const found = await get("api/seasons", { board: owner }).catch(() => null);
    if (select.dataset.wanted !== wanted) return;
    if (!found) return void setTimeout(read, jittered(4000));
    const [current, ...past] = found.seasons.map((season) => season.label);
    // The server's list can be a second old.
    if (current && !chosen && current !== frame.season) setTimeout(read, jittered(3000));
    if (chosen && frame.season !== current && !past.includes(frame.season)) past.push(frame.season);
    select.replaceChildren(new Option("This season", ""), ...past.map((label) => new Option(`Season ${label}`, label)));
    select.value = chosen && frame.season !== current ? frame.season : "";
    select.hidden = !past.length;
  })();
}
