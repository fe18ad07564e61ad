// Changing several people of the table at once.
import { ask } from "./admin-dialog.js";
import { agreesToNewGroups } from "./admin-groups.js";
import { actor, client, isAdministrator, onAction } from "./admin-session.js";
import { refresh, titleOf } from "./admin-view.js";
import { t } from "./messages.js";
import { complain, explain, field, fill, find, hasCode, say } from "./page.js";

/** @typedef {import("./admin-session.js").Person} Person */

const table = find("#people tbody");
const everyone = field("#select-all");
const groupField = field("#selection-group");
/** @type {WeakMap<Element, Person>} */
const people = new WeakMap();

/** @param {HTMLElement} row @param {Person} person */
export function makeSelectable(row, person) {
  // Disabling oneself would stop the change half way.
  const mayChange = person.userId !== actor.userId && (isAdministrator() || person.role === null);
  if (mayChange) people.set(find("input", row), person);
  else find("label", row).remove();
}

export function showSelection() {
  const count = selected().length;
  find("#selection").hidden = count === 0;
  fill({ selected: t("admin.selection.count", { count }) });
  everyone.checked = count > 0 && count === boxes().length;
}

function boxes() {
  return [...table.querySelectorAll("input")];
}

function selected() {
  return boxes().flatMap((box) => (box.checked && people.get(box)) || []);
}

/**
 * Changes one person after another, and names those for whom it was refused.
 * @param {Person[]} chosen @param {(userId: string) => Promise<unknown>} change @param {string} news
 */
async function changeEach(chosen, change, news) {
  const failures = [];
  try {
    for (const person of chosen) {
      try {
        await change(person.userId);
      } catch (error) {
        const isAboutPerson = hasCode(error, "forbidden", "last_administrator", "too_many_groups", "unknown_account");
        if (!isAboutPerson) throw error;
        failures.push(`${titleOf(person)}: ${explain(error)}`);
      }
    }
  } finally {
    refresh();
  }
  find("[data-view=people] h1").focus({ preventScroll: true });
  if (failures.length > 0) complain(t("admin.selection.failed", { failures: failures.join(" ") }));
  else say(news);
}

async function addToGroup() {
  const group = groupField.value.trim();
  const chosen = selected();
  if (!group || !(await agreesToNewGroups([group]))) return;
  const news = t("admin.person.addedToGroup", { group });
  await changeEach(chosen, (userId) => client.call("adminUpdateUser", { userId, addGroups: [group] }), news);
  groupField.value = "";
}

async function disable() {
  const chosen = selected();
  const question = t("admin.selection.disable", { count: chosen.length });
  const detail = chosen.map(titleOf).join(", ");
  if (!(await ask({ question, detail, action: t("admin.person.disable") }))) return;
  const news = t("admin.selection.disabled");
  await changeEach(chosen, (userId) => client.call("adminUpdateUser", { userId, disabled: true }), news);
}

table.addEventListener("change", showSelection);
everyone.addEventListener("change", () => {
  for (const box of boxes()) box.checked = everyone.checked;
  showSelection();
});
onAction(find("#selection form"), addToGroup);
onAction(find("#disable-selection"), disable);
