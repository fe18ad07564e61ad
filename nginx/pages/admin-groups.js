// The list of groups, and the warning before a mistyped name makes a new one. A group exists while it has a member.
import { ask } from "./admin-dialog.js";
import { actor, client } from "./admin-session.js";
import { pagedList, row } from "./admin-view.js";
import { t } from "./messages.js";
import { complain, find } from "./page.js";

/** @typedef {{name: string, members: number, moreMembers: boolean, role: string | null}} Group */

const GROUP_NAME = /^(?!\*$)[^,\p{Cc}]{1,64}$/u;
const MOST_SUGGESTIONS = 200;
/** A name within this many changed letters of a group's is probably a mistake for it. */
const MOST_TYPOS = 2;

const loadGroups = pagedList("#groups", "adminListGroups", "groups", groupRow);

export function showGroups() {
  return loadGroups();
}

/** Fills the list that the group fields offer. The fields work without it, so this never fails. */
export async function suggestGroups() {
  /** @type {{groups: Group[]}} */
  const { groups } = await client.call("adminListGroups", { limit: MOST_SUGGESTIONS }).catch(() => ({ groups: [] }));
  const names = groups.map(({ name }) => name);
  find("#group-names").replaceChildren(...names.map((name) => new Option(name)));
  return names;
}

/** @param {string} text Names with commas between them. */
export function splitGroups(text) {
  return text.split(/[,，、]/).flatMap((name) => name.trim() || []);
}

/**
 * Whether to go on. It asks about each group that has no member yet.
 * @param {string[]} names
 */
export async function agreesToNewGroups(names) {
  if (!names.every((name) => GROUP_NAME.test(name))) {
    complain(t("admin.groups.badName"));
    return false;
  }
  for (const group of names.filter((name) => name !== actor.adminGroup && name !== actor.helpdeskGroup)) {
    const { users } = await client.call("adminListUsers", { group, limit: 1 });
    if (users.length > 0) continue;
    const similar = (await suggestGroups()).find((name) => editDistance(name, group) <= MOST_TYPOS);
    const agreed = await ask({
      question: t("admin.newGroup.question", { group }),
      detail: similar ? t("admin.newGroup.similar", { similar }) : t("admin.newGroup.detail"),
      action: t("admin.newGroup.action"),
    });
    if (!agreed) return false;
  }
  return true;
}

/** @param {Group} group */
function groupRow({ name, members, moreMembers, role }) {
  return row({
    title: name,
    place: { view: "people", group: name },
    badges: role ? [{ label: t(`admin.role.${role}`) }] : [],
    facts: t(moreMembers ? "admin.groups.moreMembers" : "admin.groups.members", { count: members }),
  });
}

/**
 * Levenshtein's distance, ignoring case.
 * @param {string} first @param {string} second
 */
function editDistance(first, second) {
  const letters = [...second.toLowerCase()];
  let previous = [0, ...letters.map((_, index) => index + 1)];
  for (const letter of first.toLowerCase()) {
    const current = [previous[0] + 1];
    for (const [index, other] of letters.entries()) {
      current.push(Math.min(previous[index] + Number(letter !== other), previous[index + 1] + 1, current[index] + 1));
    }
    previous = current;
  }
  return previous[letters.length];
}
