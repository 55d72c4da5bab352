// Makes text smaller until all of it shows.

const STEP = 0.92;
const SMALLEST = 0.2;

/** Each node's style must limit its width, give it a max-height, and multiply its font size by --shrink. */
export function shrinkToFit(nodes) {
  const overflows = (node) =>
    node.scrollWidth > node.clientWidth + 1 ||
    node.scrollHeight > Number.parseFloat(getComputedStyle(node).maxHeight) + 1;
  // All nodes take each step together, so that the browser lays the page out once for a step.
  for (let [large, scale] = [[...nodes], 1]; large.length && scale > SMALLEST; scale *= STEP) {
    for (const node of large) node.style.setProperty("--shrink", scale);
    large = large.filter(overflows);
  }
}
