// What every page shares: the client, finding and filling elements, and telling the person what happened.
import { Latchkey, LatchkeyError } from "./latchkey.js";
import { hasMessage, t } from "./messages.js";

export const latchkey = new Latchkey({
  rpId: document.documentElement.dataset.rpId,
  onConfirm: () => say(t("common.confirmFirst")),
});

/**
 * Error codes that mean the same to a person as another code does, and so share its message.
 * @type {Record<string, string>}
 */
const SAME_MESSAGE_AS = {
  algorithm_not_allowed: "authenticator_not_allowed",
  challenge_used: "challenge_expired",
  key_not_device_bound: "authenticator_not_allowed",
  managed_account: "forbidden",
  origin_mismatch: "foreign_origin",
  overloaded: "unavailable",
  staff_account: "forbidden",
  timeout: "unavailable",
  unknown_session: "unknown_passkey",
  untrusted_attestation: "authenticator_not_allowed",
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
export function explain(problem) {
  if (typeof problem === "string") return problem;
  if (!(problem instanceof LatchkeyError)) {
    console.error(problem);
    return t("error.page");
  }
  // The server's own sentences are in English, and written for developers.
  const key = `error.${SAME_MESSAGE_AS[problem.code] ?? problem.code}`;
  return hasMessage(key) ? t(key) : t("error.other", { code: problem.code });
}

/** @param {unknown} error @param {string[]} codes */
export function hasCode(error, ...codes) {
  return error instanceof LatchkeyError && codes.includes(error.code);
}

const PATIENCE_MS = 60000;
/** @type {Event | undefined} */
let latestUse;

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
    latestUse = event;
    // Some password managers never answer. Another press then takes the place of this one.
    const release = () => latestUse === event && button.removeAttribute("aria-disabled");
    const patience = setTimeout(release, PATIENCE_MS);
    try {
      await action();
    } catch (error) {
      if (latestUse === event) onFailure(error);
    } finally {
      clearTimeout(patience);
      release();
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
