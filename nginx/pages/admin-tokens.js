// A person's tokens, in the administration page's view of that person.
import { client } from "./admin-session.js";
import { row } from "./admin-view.js";
import { t } from "./messages.js";
import { find, say } from "./page.js";
import { describeToken } from "./tokens.js";

/** @typedef {import("./tokens.js").Token} Token */

/** Whose tokens were asked for last. A slow answer about one person must not appear under another. */
let latest = "";

/** @param {string} userId @param {boolean} mayRevoke */
export async function showTokens(userId, mayRevoke) {
  // An operator's copy of the page may lack this section.
  const section = document.querySelector("#tokens-section");
  if (!section) return;
  if (latest !== userId) section.toggleAttribute("hidden", true);
  latest = userId;
  /** @type {{tokens: Token[]}} */
  const { tokens } = await client.call("adminListTokens", { userId });
  if (latest !== userId) return;

  /** @param {Token} token */
  const revocation = ({ id }) => ({
    label: t("tokens.revoke"),
    async run() {
      await client.call("adminRevokeToken", { id });
      await showTokens(userId, mayRevoke);
      say(t("tokens.revoked"));
    },
  });
  const rows = tokens.map((token) => row({ ...describeToken(token), action: mayRevoke ? revocation(token) : null }));
  find("#tokens").replaceChildren(...rows);
  section.toggleAttribute("hidden", tokens.length === 0);
}
