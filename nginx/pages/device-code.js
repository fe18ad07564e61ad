// On the device that has no passkey: shows a code, and goes on to the app once another device has approved it.
import catalogue from "./catalogue-device.js";
import { addMessages, t } from "./messages.js";
import { complain, fill, find, latchkey, onUse, show } from "./page.js";
import { drawQRCode } from "./qr-code.js";
import { goBack, returnURL } from "./return.js";

const POLL_MS = 2000;

addMessages(catalogue);

async function begin() {
  const clientId = new URLSearchParams(returnURL?.replace(/^[^?]*/, "")).get("client_id") ?? "";
  const { code, appName, url, qrCode } = await latchkey.call("beginDeviceSignIn", { clientId });
  fill({ code, app: appName, address: url.replace(/^https:\/\//, "") });
  find("#qr-code").replaceChildren(drawQRCode(qrCode));
  show("waiting");
  awaitAnswer(code).catch(complain);
}

/** @param {string} code */
async function awaitAnswer(code) {
  let state = "pending";
  while (state === "pending") {
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    // A poll that gets no answer is simply made again.
    ({ state } = await latchkey.call("pollDeviceSignIn", { code }).catch(() => ({ state })));
  }
  if (state === "approved") return goBack();
  fill({ reason: t(state === "denied" ? "device.wait.denied" : "device.wait.expired") });
  show("over");
}

onUse(find("#again"), begin);
begin().catch((error) => {
  show("over");
  complain(error);
});
