// Going back to the page whose gate sent the visitor here, named by `#return=URL`.
import { latchkey } from "./page.js";

const STORAGE_KEY = "latchkey-returns";
/** This many returns within the window mean that the gate is not accepting the session. */
const MOST_RETURNS = 3;
const WINDOW_MS = 10000;

const fragment = new URLSearchParams(location.hash.slice(1));
export const returnURL = fragment.get("return");
export const needsConfirmation = fragment.get("confirm") === "1";

/**
 * Anyone can write the fragment, so the browser goes only where the server says.
 * @param {Promise<unknown>} [unfinished] What must be done before the page leaves.
 */
export async function goBack(unfinished) {
  const [{ url }] = await Promise.all([latchkey.call("checkReturn", { url: returnURL }), unfinished]);
  sessionStorage.setItem(STORAGE_KEY, [...recentReturns(), Date.now()].join());
  location.replace(url);
}

export function isBouncing() {
  return recentReturns().length >= MOST_RETURNS;
}

function recentReturns() {
  const times = (sessionStorage.getItem(STORAGE_KEY) ?? "").split(",").map(Number);
  return times.filter((time) => Date.now() - time < WINDOW_MS);
}
