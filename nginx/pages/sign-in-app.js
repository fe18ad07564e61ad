// Names the app that sent the visitor to the sign-in page, when the page is to return to an authorization request.
import { addMessages, t } from "./messages.js";
import { field, find, latchkey } from "./page.js";
import catalogue from "./catalogue-oidc.js";

/**
 * Anyone can write the address, so only the client id is taken from it, and the server gives the name.
 * @param {URLSearchParams} request
 */
export async function nameApp(request) {
  const hint = request.get("login_hint") ?? "";
  const username = field("#username");
  // People sign in by username, and many apps hint with an email address.
  if (!username.value && !hint.includes("@")) username.value = hint;

  const { name, device } = await latchkey.call("readApp", { clientId: request.get("client_id") ?? "" });
  addMessages(catalogue);
  find("#return-note").textContent = t("oidc.signInTo", { app: name });
  // An approval from another device meets no maximum age.
  const needsPasskey = request.has("max_age") || request.get("prompt")?.split(" ").includes("login");
  if (device && !needsPasskey) offerOtherDevice();
}

function offerOtherDevice() {
  // An operator's copy of the page may lack this link.
  const link = document.querySelector("#other-device");
  link?.setAttribute("href", `latchkey/device-code${location.hash}`);
  link?.removeAttribute("hidden");
}
