// An app's settings as a form. Each control is named as the member that it sets.
import { kindsOf } from "./admin-apps.js";
import { splitGroups } from "./admin-groups.js";
import { isAdministrator } from "./admin-session.js";
import { field, find } from "./page.js";

/** @typedef {string | boolean | string[]} Setting */

const form = find("#app-settings");
const kind = field("#app-kind");
const controls = [.../** @type {NodeListOf<HTMLInputElement>} */ (form.querySelectorAll("[name]"))];
/** @type {Record<string, any>} */
let stored = {};

/** @param {import("./admin-apps.js").App} [app] Without one, the form is empty. */
export function fillSettings(app) {
  stored = app ?? {};
  kind.value = app ? kindsOf(app).join(" ") : "openid";
  kind.disabled = !isAdministrator();
  for (const control of controls) {
    const value = stored[control.name] ?? "";
    if (control.type === "checkbox") control.checked = Boolean(value);
    else control.value = [value].flat().join(control.name === "groups" ? ", " : "\n");
    control.disabled = !isAdministrator() || (Boolean(app) && control.hasAttribute("data-fixed"));
  }
  showKind();
}

/** Only what was changed, so that the rest keeps whatever another administrator has made of it meanwhile. */
export function changedSettings() {
  /** @type {Record<string, any>} */
  const changes = {};
  for (const control of controls.filter(({ disabled }) => !disabled)) {
    const value = control.closest("[data-kinds][hidden]") ? emptyValueOf(control) : valueOf(control);
    const before = stored[control.name] ?? emptyValueOf(control);
    if (JSON.stringify(value) !== JSON.stringify(before)) changes[control.name] = value;
  }
  return changes;
}

/** @param {HTMLInputElement} control @param {string} [text] @returns {Setting} */
function valueOf(control, text = control.value) {
  if (control.type === "checkbox") return control.checked;
  if (control.name === "groups") return splitGroups(text);
  return control.type === "textarea" ? text.split("\n").flatMap((line) => line.trim() || []) : text.trim();
}

/** @param {HTMLInputElement} control */
function emptyValueOf(control) {
  return control.type === "checkbox" ? false : valueOf(control, "");
}

function showKind() {
  const kinds = kind.value.split(" ");
  for (const part of /** @type {NodeListOf<HTMLElement>} */ (form.querySelectorAll("[data-kinds]"))) {
    part.hidden = !part.dataset.kinds?.split(" ").some((each) => kinds.includes(each));
    for (const control of part.querySelectorAll("[aria-required]")) control.toggleAttribute("required", !part.hidden);
  }
}

kind.addEventListener("change", showKind);
