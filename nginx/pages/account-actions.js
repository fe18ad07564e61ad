// Anything done on the account page may find that the session has ended.
import { complain, hasCode, onUse } from "./page.js";

/** @param {unknown} error */
export function onAccountFailure(error) {
  if (hasCode(error, "not_signed_in")) location.replace(`./#return=${encodeURIComponent(location.href)}`);
  else complain(error);
}

/** @param {HTMLElement} control @param {() => unknown} action */
export function onAction(control, action) {
  onUse(control, action, onAccountFailure);
}
