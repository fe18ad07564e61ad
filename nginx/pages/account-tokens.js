// The account page's personal tokens. The server keeps only their hashes, so each is shown just once.
import { addingAccess, onAction } from "./account-actions.js";
import { copy } from "./clipboard.js";
import { t } from "./messages.js";
import { field, fill, find, latchkey, say, stamp } from "./page.js";
import { describeToken } from "./tokens.js";

/** @typedef {import("./tokens.js").Token} Token */

const DAY_SECONDS = 86400;

/** An operator's copy of the page may lack this section. */
const section = document.querySelector("#tokens-section");
/** @type {{clientId: string, name: string, url: string}[]} */
let apps = [];

export async function showTokens() {
  if (!section) return;
  const answer = await latchkey.call("listTokens");
  const chosen = field("#token-app").value;
  apps = answer.apps;
  find("#token-app").replaceChildren(...apps.map((app) => new Option(app.name, app.clientId, app.clientId === chosen)));
  find("#token-form").hidden = apps.length === 0;
  find("#tokens").replaceChildren(...answer.tokens.map(tokenRow));
  find("#tokens").hidden = answer.tokens.length === 0;
  section.toggleAttribute("hidden", apps.length === 0 && answer.tokens.length === 0);
}

/** @param {Token} token */
function tokenRow(token) {
  const row = stamp("#token", describeToken(token));
  onAction(find(".revoke", row), async () => {
    await latchkey.call("revokeToken", { id: token.id });
    find("#new-token").hidden = true;
    await showTokens();
    find("#tokens-heading").focus({ preventScroll: true });
    say(t("tokens.revoked"));
  });
  return row;
}

async function createToken() {
  const clientId = field("#token-app").value;
  const order = { clientId, name: field("#token-name").value, expiresIn: +field("#token-days").value * DAY_SECONDS };
  const { token } = await addingAccess(() => latchkey.call("createToken", order));
  fill({ token, "token-address": apps.find((app) => app.clientId === clientId)?.url ?? "" });
  field("#token-name").value = "";
  say();
  find("#new-token").hidden = false;
  find("#new-token").focus();
  await showTokens();
}

if (section) {
  onAction(find("#token-form"), createToken);
  onAction(find("#copy-token"), () => copy(find("[data-text=token]").textContent ?? ""));
}
