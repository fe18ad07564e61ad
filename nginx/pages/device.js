// On the device that has the passkey: says what a code would let in, and takes the person's answer.
import catalogue from "./catalogue-device.js";
import { clientName, when } from "./describe.js";
import { addMessages, t } from "./messages.js";
import { complain, field, fill, find, hasCode, latchkey, nameOf, onUse, say, show } from "./page.js";

const typed = field("#code");
/** The code that the question on show is about. */
let code = "";

addMessages(catalogue);

function signInFirst() {
  location.replace(`../#return=${encodeURIComponent(location.href)}`);
}

/** @param {unknown} error */
function onFailure(error) {
  if (hasCode(error, "not_signed_in")) return signInFirst();
  if (hasCode(error, "unknown_code") || !code) show("enter");
  complain(hasCode(error, "not_in_group") ? t("device.notMember") : error, code ? undefined : typed);
}

async function ask() {
  code = "";
  // Some keyboards type full-width letters.
  const request = await latchkey.call("readDeviceRequest", { code: typed.value.normalize("NFKC") });
  code = request.code;
  fill({
    code,
    app: request.appName,
    "app-host": request.appUrl ? new URL(request.appUrl).host : "",
    device: t(request.browser ? "device.ask.browser" : "device.ask.program", { name: clientName(request.userAgent) }),
    address: request.address,
    when: when(request.createdAt),
  });
  find("#elsewhere").hidden = request.sameAddress;
  show("question");
}

/** @param {string} operation @param {string} view */
async function answer(operation, view) {
  await latchkey.call(operation, { code });
  history.replaceState(null, "", location.pathname);
  say();
  show(view);
}

async function start() {
  const user = await latchkey.currentUser();
  if (!user) return signInFirst();
  fill({ name: nameOf(user) });
  typed.value = new URLSearchParams(location.hash.slice(1)).get("code") ?? "";
  if (typed.value) await ask();
  else show("enter");
}

onUse(find("#enter"), ask, onFailure);
onUse(find("#approve"), () => answer("approveDevice", "approved"), onFailure);
onUse(find("#deny"), () => answer("denyDevice", "denied"), onFailure);
start().catch(onFailure);
