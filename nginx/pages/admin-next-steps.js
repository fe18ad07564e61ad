// What a new installation still needs.
import { actor, client, isAdministrator } from "./admin-session.js";
import { find } from "./page.js";

/** An installation with this many accounts is not new, whatever it lacks. */
const SETTLED_SIZE = 10;

/** @param {boolean} isFirstPage */
export async function showNextSteps(isFirstPage) {
  const steps = isFirstPage && isAdministrator() ? await readSteps() : {};
  for (const [step, isDone] of Object.entries(steps)) find(`#step-${step}`).hidden = isDone;
  find("#next-steps").hidden = Object.values(steps).every(Boolean);
}

/** @returns {Promise<Record<string, boolean>>} Whether each is done. */
async function readSteps() {
  const { users } = await client.call("adminListUsers", { limit: SETTLED_SIZE });
  if (users.length === SETTLED_SIZE) return {};
  const [{ passkeyCount }, { apps }, { invitations }] = await Promise.all([
    client.call("adminReadUser", { userId: actor.userId }),
    client.call("adminListApps", { limit: 1 }),
    client.call("adminListInvitations", { limit: 1 }),
  ]);
  return { passkey: passkeyCount > 1, app: apps.length > 0, people: users.length + invitations.length > 1 };
}
