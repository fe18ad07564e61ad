import { Latchkey } from "./latchkey.js";
import { t } from "./messages.js";
import { complain, field, fill, find, hasCode, isBusy, latchkey, nameOf, onUse, say, show } from "./page.js";
import { goBack, isBouncing, needsConfirmation, returnURL } from "./return.js";

/** Someone who starts typing within this time of entering the field wants a name, not a saved passkey. */
const TYPING_GRACE_MS = 600;
/** A password manager that does not answer holds up the way back for no longer than this. */
const DEVICE_WAIT_MS = 1500;

const SIGNED_OUT = t("signIn.signedOut");
/** Why the account page sent someone here. */
const FAREWELLS = new Map([
  ["#signed-out", SIGNED_OUT],
  ["#deleted", t("signIn.deleted")],
]);

const username = field("#username");
let isOffering = false;
let offerTimer = 0;

async function offerAutofill() {
  if (isOffering || isBusy() || find("[data-view=signed-out]").hidden) return;
  isOffering = true;
  const signedIn = await latchkey.autofill(complain);
  isOffering = false;
  if (signedIn) await welcome().catch(complain);
}

function offerAutofillIfEmpty(delay = TYPING_GRACE_MS) {
  clearTimeout(offerTimer);
  if (!username.value) offerTimer = setTimeout(offerAutofill, delay);
}

/** @param {import("./latchkey.js").User} user */
function showUser(user) {
  const name = nameOf(user);
  fill({ name, "display-name": user.displayName === name ? "" : user.displayName });
  username.value = "";
  show("signed-in");
}

/**
 * Autofill stays off until the person returns to the field: an authenticator that answers by itself would
 * otherwise undo the sign-out.
 */
async function signOut() {
  await latchkey.signOut();
  fill({ name: "", "display-name": "" });
  find("#confirmation").hidden = true;
  show("signed-out");
  say(SIGNED_OUT);
}

async function welcome() {
  const user = await latchkey.currentUser();
  if (!user) return complain(t("signIn.sessionNotKept"));
  say();
  showUser(user);
  if (returnURL) return updateDeviceAndGoBack(user);
  // Not awaited: the buttons need not wait for a courtesy to the device.
  latchkey.updateDevice(user);
}

/**
 * Most people only ever pass through this page, so it is here that their password manager must learn of a new name.
 * @param {import("./latchkey.js").User} user
 */
async function updateDeviceAndGoBack(user) {
  await goBack(Promise.race([latchkey.updateDevice(user), new Promise((done) => setTimeout(done, DEVICE_WAIT_MS))]));
}

/** @param {import("./latchkey.js").User} user Already signed in when the page opened. */
async function resume(user) {
  showUser(user);
  if (!returnURL) return;
  find("#confirmation").hidden = !needsConfirmation;
  if (isBouncing()) return complain(t("signIn.bouncing"));
  if (needsConfirmation) return find("#confirm").click();
  await goBack();
}

/** @param {unknown} error */
function onRefusal(error) {
  complain(error, hasCode(error, "username_taken", "invalid_username") ? username : undefined);
  offerAutofillIfEmpty(0);
}

async function signIn() {
  await latchkey.signIn(username.value.trim());
  await welcome();
}

async function createAccount() {
  const name = username.value.trim();
  if (!name) return complain(t("common.chooseUsername"), username);
  await latchkey.createAccount({ username: name });
  await welcome();
}

/** Inside another site's frame the browser withholds `SameSite` cookies, and every ceremony needs one. */
function isInCrossSiteFrame() {
  if (window.top === window) return false;
  document.cookie = "latchkey_probe=1; SameSite=Lax; Max-Age=5";
  return !document.cookie.includes("latchkey_probe=1");
}

function offerOwnTab() {
  // An operator's copy of the page may lack this view.
  const link = document.querySelector("#open-in-tab");
  if (!link) return complain(t("signIn.framed"));
  link.setAttribute("href", location.href);
  show("framed");
}

/** The script that does this is loaded only for a sign-in to an app, and the page works without it. */
function nameAppIfAny() {
  const endpoints = ["latchkey/oidc/authorize?", "latchkey/gate?"].map((path) => new URL(path, location.href).href);
  if (!returnURL || !endpoints.some((endpoint) => returnURL?.startsWith(endpoint))) return;
  const request = new URL(returnURL).searchParams;
  import("./sign-in-app.js").then(({ nameApp }) => nameApp(request)).catch(console.warn);
}

async function start() {
  nameAppIfAny();
  const farewell = FAREWELLS.get(location.hash);
  if (farewell) history.replaceState(null, "", location.pathname);
  find("#return-note").hidden = !returnURL;
  const user = await latchkey.currentUser().catch(complain);
  // On a slow connection the person may have got ahead of that answer.
  if (isBusy() || find("main").dataset.showing) return;
  if (user) return resume(user);
  show("signed-out");
  if (!Latchkey.isSupported) return complain(t("error.unsupported"));
  if (farewell) return say(farewell);
  await offerAutofill();
}

onUse(find("#sign-in"), signIn, onRefusal);
onUse(find("#create-account"), createAccount, onRefusal);
onUse(find("#confirm"), () => latchkey.confirm().then(welcome));
onUse(find("#sign-out"), signOut);
username.addEventListener("focus", () => offerAutofillIfEmpty());
username.addEventListener("input", () => offerAutofillIfEmpty());
if (isInCrossSiteFrame()) offerOwnTab();
else start().catch(complain);
