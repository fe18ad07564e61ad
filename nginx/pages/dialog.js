// The account page's one dialog, for a confirmation or a line of text.
import { field, fill, find } from "./page.js";

const dialog = /** @type {HTMLDialogElement} */ (find("dialog"));
const answer = field("#answer");

/** @typedef {{question: string, detail: string, action: string}} Question */

/**
 * Whether the person agrees to something that cannot be undone.
 * @param {Question} question
 */
export function askToConfirm(question) {
  return open(question, false);
}

/**
 * The text that the person entered, or null.
 * @param {Question} question @param {string} current
 */
export async function askForText(question, current) {
  answer.value = current;
  return (await open(question, true)) ? answer.value.trim() : null;
}

/** @param {Question} question @param {boolean} wantsText @returns {Promise<boolean>} */
function open(question, wantsText) {
  fill(question, dialog);
  find("#answer-field").hidden = !wantsText;
  answer.disabled = !wantsText;
  find("#agree").className = wantsText ? "primary" : "primary danger";
  dialog.returnValue = "";
  dialog.showModal();
  if (wantsText) answer.select();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"), { once: true });
  });
}

find("#cancel").addEventListener("click", () => dialog.close());
