import { dropGrant, onLinkFailure, readGrant, takeGrant } from "./grant.js";
import { fill, find, latchkey, nameOf, onUse, show } from "./page.js";

const grant = takeGrant();

async function start() {
  fill({ name: nameOf(await readGrant(grant, "link")) });
  show("ready");
}

async function addPasskey() {
  await latchkey.addPasskey({ grant });
  dropGrant();
  show("done");
}

onUse(find("#add-passkey"), addPasskey, onLinkFailure);
start().catch(onLinkFailure);
