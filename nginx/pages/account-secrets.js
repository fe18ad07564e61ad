// Recovery codes and device links. The server keeps only their hashes, so each is shown just once.
import { onAction } from "./account-actions.js";
import { refreshLists } from "./account-lists.js";
import { clockTime } from "./describe.js";
import { askToConfirm } from "./dialog.js";
import { complain, fill, find, latchkey, say, stamp } from "./page.js";

let codesFile = "";

async function createCodes() {
  const { recoveryCodesLeft } = await latchkey.call("listPasskeys");
  const question = {
    question: "Replace your recovery codes?",
    detail: "The codes that you have now will stop working.",
    action: "Replace codes",
  };
  if (recoveryCodesLeft > 0 && !(await askToConfirm(question))) return;
  /** @type {{codes: string[]}} */
  const { codes } = await latchkey.call("createRecoveryCodes");
  const heading = `Recovery codes for ${find("[data-text=name]").textContent}`;
  codesFile = [heading, `Each works once, at ${new URL("recover", location.href)}`, "", ...codes, ""].join("\n");
  find("#codes").replaceChildren(...codes.map((code) => stamp("#code", { code })));
  reveal("#new-codes");
  await refreshLists();
}

async function createLink() {
  const { url, expiresAt } = await latchkey.call("createLink");
  fill({ link: url, "link-expiry": clockTime(expiresAt) });
  reveal("#new-link");
}

/** @param {string} selector */
function reveal(selector) {
  say();
  find(selector).hidden = false;
  find(selector).focus();
}

/** @param {string} text */
async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
    say("Copied.");
  } catch {
    complain("This browser would not copy it. Select the text and copy it yourself.");
  }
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
