// The administration page's dialog: a question, and perhaps some choices to tick.
import { t } from "./messages.js";
import { fill, find, stamp } from "./page.js";

const dialog = /** @type {HTMLDialogElement} */ (find("dialog"));

/** @typedef {{id: string, label: string, facts?: string, isTicked?: boolean}} Choice */

/**
 * The ids of the ticked choices, or null if the person cancelled.
 * @param {import("./dialog.js").Question} question @param {Choice[]} [choices]
 * @returns {Promise<Set<string> | null>}
 */
export async function ask(question, choices = []) {
  fill(question, dialog);
  const items = choices.map(({ label, facts = "" }) => stamp("#choice", { label, facts }));
  const boxes = items.map((item) => /** @type {HTMLInputElement} */ (find("input", item)));
  boxes.forEach((box, index) => (box.checked = Boolean(choices[index].isTicked)));
  find("#choices").replaceChildren(...items);
  dialog.returnValue = "";
  dialog.showModal();
  await new Promise((resolve) => dialog.addEventListener("close", resolve, { once: true }));
  if (dialog.returnValue !== "yes") return null;
  return new Set(choices.filter((_, index) => boxes[index].checked).map(({ id }) => id));
}

/** @param {string} question The start of the keys of its three messages. @param {string} name */
export function agrees(question, name) {
  const [title, detail, action] = ["question", "detail", "action"].map((part) => t(`${question}.${part}`, { name }));
  return ask({ question: title, detail, action });
}

find("#cancel").addEventListener("click", () => dialog.close());
// Otherwise Back would leave a question about one person open over the page of another.
addEventListener("popstate", () => dialog.close());
