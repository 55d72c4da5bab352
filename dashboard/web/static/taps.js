// A button may put something else under the thumb, which the second half of a double tap must not press.

const DOUBLE_TAP_MS = 400;
const DOUBLE_TAP_PIXELS = 20;

/** `selector` matches the buttons that change what is under the thumb. */
export function ignoreDoubleTaps(selector) {
  let first = null;
  function check(tap) {
    if (!tap.detail) return; // It came from a keyboard.
    const isSoon = first && tap.timeStamp - first.timeStamp < DOUBLE_TAP_MS;
    if (isSoon && Math.hypot(tap.screenX - first.screenX, tap.screenY - first.screenY) < DOUBLE_TAP_PIXELS) {
      tap.preventDefault();
      tap.stopPropagation();
    } else first = tap.target.closest(selector) && tap;
  }
  addEventListener("click", check, true);
}
