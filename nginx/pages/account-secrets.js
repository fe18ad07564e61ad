// Recovery codes and device links. The server keeps only their hashes, so each is shown just once.
import { addingAccess, onAction } from "./account-actions.js";
import { refreshLists } from "./account-lists.js";
import { copy } from "./clipboard.js";
import { clockTime } from "./describe.js";
import { askToConfirm } from "./dialog.js";
import { t } from "./messages.js";
import { fill, find, latchkey, say, stamp } from "./page.js";
import { showQRCode } from "./qr-code.js";

let codesFile = "";

async function createCodes() {
  const { recoveryCodesLeft } = await latchkey.call("listPasskeys");
  const question = {
    question: t("account.replaceQuestion"),
    detail: t("account.replaceDetail"),
    action: t("account.replaceAction"),
  };
  if (recoveryCodesLeft > 0 && !(await askToConfirm(question))) return;
  /** @type {{codes: string[]}} */
  const { codes } = await latchkey.call("createRecoveryCodes");
  const heading = t("account.codesFileTitle", { name: find("[data-text=name]").textContent ?? "" });
  const help = t("account.codesFileHelp", { url: new URL("recover", location.href).href });
  codesFile = [heading, help, "", ...codes, ""].join("\n");
  find("#codes").replaceChildren(...codes.map((code) => stamp("#code", { code })));
  reveal("#new-codes");
  await refreshLists();
}

async function createLink() {
  const { url, expiresAt } = await addingAccess(() => latchkey.call("createLink"));
  fill({ link: url, "link-expiry": clockTime(expiresAt) });
  reveal("#new-link");
  showQRCode(find("#new-link"));
}

/** @param {string} selector */
function reveal(selector) {
  say();
  find(selector).hidden = false;
  find(selector).focus();
}

function downloadCodes() {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([codesFile], { type: "text/plain" }));
  link.download = `${location.hostname}-recovery-codes.txt`;
  link.click();
}

onAction(find("#create-codes"), createCodes);
onAction(find("#copy-codes"), () => copy(codesFile));
onAction(find("#download-codes"), downloadCodes);
onAction(find("#create-link"), createLink);
onAction(find("#copy-link"), () => copy(find("[data-text=link]").textContent ?? ""));
