// Everything reaches the page through these, as text. The content security policy refuses markup from a script.

export const byId = (id) => document.getElementById(id);

export const counted = (number) => number.toLocaleString("en");

/** A child that is a string becomes a text node. */
export function element(tag, className = "", ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

/** Leaves the same text alone, so that a selection or a screen reader's place in it stays. */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/** Hides the node when there is nothing to say. */
export function say(node, text) {
  setText(node, text || "");
  node.hidden = !text;
}

export const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** Calls `draw` only if `value` differs from the last one that was drawn in this node. */
export function whenChanged(node, value, draw) {
  const key = JSON.stringify(value);
  if (drawn.get(node) === key) return;
  drawn.set(node, key);
  draw();
}

const drawn = new WeakMap();
