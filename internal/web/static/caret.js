// This module points at an error in the text that the user typed.
import { button, h } from "./dom.js";
import * as format from "./format.js";

/**
 * Shows an error with its line and a caret, and a button that puts the cursor there.
 * @param {HTMLTextAreaElement} text
 * @param {import("./api.js").Fault} fault
 */
export function pointAt(text, fault) {
  const lines = text.value.split("\n");
  const row = (fault.line ?? 1) - 1;
  const characters = [...(lines[row] ?? "")];
  const column = (fault.column ?? 1) - 1;
  const from = Math.max(column - 40, 0);
  const jump = button("Go there", () => {
    const lineStart = lines.slice(0, row).reduce((sum, line) => sum + line.length + 1, 0);
    const offset = lineStart + characters.slice(0, column).join("").length;
    text.focus();
    text.setSelectionRange(offset, offset + 1);
  });
  const excerpt = `${characters.slice(from, column + 40).join("")}\n${" ".repeat(column - from)}^`;
  return h("div", { class: "notice bad" }, format.fault(fault), h("pre", {}, excerpt), jump);
}
