import { onAccountFailure, onAction } from "./account-actions.js";
import { showApps } from "./account-apps.js";
import { refreshLists } from "./account-lists.js";
import { offerAdministration, showProfile } from "./account-profile.js";
import "./account-secrets.js";
import { showTokens } from "./account-tokens.js";
import { askToConfirm } from "./dialog.js";
import { t } from "./messages.js";
import { find, latchkey, show } from "./page.js";

async function start() {
  const user = await latchkey.call("readUser");
  showProfile(user);
  await Promise.all([refreshLists(), offerAdministration(), showApps(), showTokens()]);
  show("account");
  await latchkey.updateDevice(user);
}

onAction(find("#sign-out"), async () => {
  await latchkey.signOut();
  location.replace("./#signed-out");
});

onAction(find("#delete-account"), async () => {
  const agreed = await askToConfirm({
    question: t("account.deleteQuestion"),
    detail: t("account.deleteDetail"),
    action: t("account.deleteAction"),
  });
  if (!agreed) return;
  await latchkey.deleteAccount();
  location.replace("./#deleted");
});

start().catch(onAccountFailure);
