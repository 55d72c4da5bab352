// The scorekeeper's keys. A phone's own numeric keyboard has no Enter, and would hide the list.

import { byId, setText } from "./dom.js";

const SCORE = /^-?(\d+:){0,2}(\d+\.?\d*|\.\d+)$/;
const JOKER = "×2";
const RESULT = /^\d+(\.\d+)?-\d+(\.\d+)?$/;

export class Keypad {
  /** `onEnter` gets the kind of edit, the text, and whether it was typed rather than tapped. */
  constructor(onEnter) {
    this.typed = byId("typed");
    const enter = (kind) => {
      const text = this.typed.value.trim() + (this.isJoker && kind === "set" ? JOKER : "");
      this.typed.value = "";
      onEnter(kind, text, true);
    };
    byId("keypad").onsubmit = (event) => {
      event.preventDefault();
      enter(this.kind);
    };
    byId("overwrite").onclick = () => enter("set");
    byId("joker").onclick = () => {
      this.isJoker = !this.isJoker;
      this.enable();
    };
    this.typed.oninput = () => this.enable();
    byId("keys").onclick = ({ target }) => {
      if (target.dataset.points) onEnter("add", target.dataset.points, false);
      else if (target.id === "erase") this.typed.value = this.typed.value.slice(0, -1);
      else if (target.value && this.typed.value.length < this.typed.maxLength) this.typed.value += target.value;
      // A disabled button would not submit the form.
      if (target.id !== "save") this.enable();
    };
  }

  /** `kind` is what Save does: "set", "add", "best" or "match". What was typed for another `cell` is dropped. */
  show({ cell, label, kind, present, isTimed, takesPoints, allowsJokers }) {
    this.kind = kind;
    if (cell !== this.cell || byId("keypad").hidden) {
      [this.cell, this.typed.value, byId("keypad").hidden] = [cell, "", false];
      this.isJoker = present.includes(JOKER);
      this.typed.focus({ preventScroll: true });
    }
    setText(byId("whose"), label);
    setText(byId("save"), kind === "add" ? "Add" : "Save");
    this.typed.placeholder = kind === "match" ? "The result, such as 2-1" : present ? `So far: ${present}` : "Score";
    byId("overwrite").hidden = ["set", "match"].includes(kind);
    byId("joker").hidden = !allowsJokers;
    byId("colon").hidden = !isTimed;
    for (const key of byId("keys").querySelectorAll("[data-points]")) key.hidden = !takesPoints;
    this.enable();
  }

  hide() {
    byId("keypad").hidden = true;
  }

  enable() {
    const text = this.typed.value.trim();
    byId("joker").ariaPressed = String(this.isJoker);
    byId("save").disabled = byId("overwrite").disabled = !(this.kind === "match" ? RESULT : SCORE).test(text);
    for (const key of byId("keys").querySelectorAll("[data-points]")) key.disabled = text !== "";
  }
}
