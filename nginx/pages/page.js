// What every page shares: the client, finding and filling elements, and telling the person what happened.
import { Latchkey, LatchkeyError } from "./latchkey.js";

export const latchkey = new Latchkey({
  rpId: document.documentElement.dataset.rpId,
  onConfirm: () => say("First confirm that it’s you, with a passkey you already have."),
});

const TOO_SLOW = "That took too long. Please try again.";

/**
 * The server's sentences are written for developers. These replace the ones that a person can act on.
 * @type {Record<string, string>}
 */
const PLAIN_WORDS = {
  account_disabled: "This account has been disabled. Ask the site’s administrator for help.",
  challenge_expired: TOO_SLOW,
  challenge_invalid: "That attempt could not be matched to this browser. Allow cookies for this site and try again.",
  challenge_used: TOO_SLOW,
  counter_regressed: "This passkey may have been copied, so it was refused. Use another, or a recovery code.",
  credential_deleted: "That passkey was removed from its account. Use another one.",
  credential_taken: "That passkey is already registered here.",
  foreign_origin: "This web address is not one that the site accepts. Tell the site’s administrator.",
  foreign_return: "The page you came from is not part of this site, so you were not sent back to it.",
  invalid_grant: "That link or code does not work. It may be mistyped, expired or already used.",
  last_passkey: "This is your only passkey. Add another before you remove it.",
  not_signed_in: "Your session has ended. Reload the page to start again.",
  rate_limited: "Too many attempts. Wait a moment and try again.",
  signup_closed: "New accounts are by invitation only.",
  too_many_passkeys: "This account has as many passkeys as it can hold. Remove one first.",
  unavailable: "The service is unavailable just now. Please try again in a moment.",
  unknown_credential: "That passkey does not belong to an account here. Try another one.",
  user_not_verified: "Your device did not check that it’s you. Set up its screen lock or PIN and try again.",
  username_taken: "That username is taken. Try another one.",
  wrong_account: "That passkey belongs to a different account.",
};

/** @param {string} selector @param {ParentNode} [root] */
export function find(selector, root = document) {
  const element = root.querySelector(selector);
  if (!(element instanceof HTMLElement)) throw new Error(`The page has no ${selector}.`);
  return element;
}

/** @param {string} selector */
export function field(selector) {
  return /** @type {HTMLInputElement} */ (find(selector));
}

/**
 * Sets the text of each `data-text="key"` element. Users' words reach a page only as text.
 * @param {Record<string, string>} texts @param {ParentNode} [root]
 */
export function fill(texts, root = document) {
  for (const [key, text] of Object.entries(texts)) {
    for (const element of root.querySelectorAll(`[data-text="${key}"]`)) element.textContent = text;
  }
}

/**
 * A filled copy of a template's element.
 * @param {string} selector @param {Record<string, string>} texts
 */
export function stamp(selector, texts) {
  const template = /** @type {HTMLTemplateElement} */ (find(selector));
  const copy = find("*", document.importNode(template.content, true));
  fill(texts, copy);
  return copy;
}

/**
 * Shows one `data-view` element. After the first, focus follows so that it is read out.
 * @param {string} name
 */
export function show(name) {
  const main = find("main");
  const previous = main.dataset.showing;
  main.dataset.showing = name;
  for (const view of main.querySelectorAll("[data-view]")) {
    view.toggleAttribute("hidden", view.getAttribute("data-view") !== name);
  }
  if (previous && previous !== name) find(`[data-view="${name}"] h1`).focus();
}

/** Shows news, or with no text clears the last message. */
export function say(text = "") {
  find("#problem").textContent = "";
  find("#status").textContent = text;
  for (const input of document.querySelectorAll("[aria-invalid]")) input.removeAttribute("aria-invalid");
}

/** @param {unknown} problem An error or a sentence. @param {HTMLElement} [input] The field to correct. */
export function complain(problem, input) {
  say();
  find("#problem").textContent = explain(problem);
  input?.setAttribute("aria-invalid", "true");
  input?.focus();
}

/** @param {unknown} problem */
function explain(problem) {
  if (typeof problem === "string") return problem;
  if (problem instanceof LatchkeyError) return PLAIN_WORDS[problem.code] ?? problem.message;
  console.error(problem);
  return "Something went wrong on this page. Reload it and try again.";
}

/** @param {unknown} error @param {string[]} codes */
export function hasCode(error, ...codes) {
  return error instanceof LatchkeyError && codes.includes(error.code);
}

/** Whether a button's action is still running. */
export function isBusy() {
  return document.querySelector("button[aria-disabled]") !== null;
}

/**
 * Runs an action when a button is pressed or a form submitted, one at a time, and shows its failure.
 * @param {HTMLElement} control @param {() => unknown} action @param {(error: unknown) => void} [onFailure]
 */
export function onUse(control, action, onFailure = complain) {
  const isForm = control instanceof HTMLFormElement;
  const button = isForm ? find("[type=submit]", control) : control;
  control.addEventListener(isForm ? "submit" : "click", async (event) => {
    event.preventDefault();
    if (isBusy()) return;
    say();
    // Not `disabled`, which would drop the keyboard's focus.
    button.setAttribute("aria-disabled", "true");
    try {
      await action();
    } catch (error) {
      onFailure(error);
    } finally {
      button.removeAttribute("aria-disabled");
    }
  });
}

/**
 * What to call an account.
 * @param {{username: string, displayName: string}} account
 */
export function nameOf({ username, displayName }) {
  return username || displayName;
}

// A page revived by the Back button, or given a new link in the same tab, would show an old state.
addEventListener("pageshow", (event) => event.persisted && location.reload());
addEventListener("hashchange", () => location.reload());
