// Inviting everyone in a CSV file: a preview, a confirmation, and the links.
import { saveCSV } from "./admin-export.js";
import { agreesToNewGroups } from "./admin-groups.js";
import { client, onAction, onFailure, showingReason } from "./admin-session.js";
import { badgeElement, dateAndTime, groupBadges } from "./admin-view.js";
import { hasMessage, t } from "./messages.js";
import { complain, field, fill, find, hasCode, say, stamp } from "./page.js";

/**
 * @typedef {{row: number, username: string | null, displayName: string | null, email: string | null,
 *   groups: string[], problem: string | null, reason: string | null}} FileRow
 */

/** The server's limit. */
const MOST_BYTES = 180000;

const picker = field("#people-file");
const preview = find("#file-preview");
const result = find("#file-links");
/** The file that the preview shows, in base64. */
let shown = { file: "", emptyGroups: /** @type {string[]} */ ([]) };
let links = "";

async function choose() {
  const [chosen] = picker.files ?? [];
  if (!chosen) return;
  say();
  preview.hidden = true;
  const bytes = new Uint8Array(await chosen.slice(0, MOST_BYTES + 1).arrayBuffer());
  // Otherwise choosing the same file again, once it is corrected, would do nothing.
  picker.value = "";
  if (bytes.length > MOST_BYTES) return complain(t("error.too_large_file"));
  fill({ "file-name": chosen.name });
  await showPreview(btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join("")));
}

/** @param {string} file */
async function showPreview(file) {
  /** @type {{rows: FileRow[], emptyGroups: string[], ignoredColumns: string[]}} */
  const answer = await showingReason(client.call("adminInviteFromFile", { file, dryRun: true }));
  const { rows, emptyGroups, ignoredColumns } = answer;
  fill({ ignored: ignoredColumns.length > 0 ? t("admin.file.ignored", { columns: ignoredColumns.join(", ") }) : "" });
  shown = { file, emptyGroups };
  const wrong = rows.filter(({ problem }) => problem);
  const count = wrong.length || rows.length;
  fill({ "file-summary": t(wrong.length > 0 ? "admin.file.wrong" : "admin.file.ready", { count }) });
  find("tbody", preview).replaceChildren(...[...wrong, ...rows.filter(({ problem }) => !problem)].map(previewRow));
  find("#invite-all").hidden = wrong.length > 0;
  preview.hidden = false;
  preview.focus();
}

/** @param {FileRow} entry */
function previewRow({ row, username, displayName, email, groups, problem, reason }) {
  const key = [`admin.row.${problem}`, `error.${problem}`].find(hasMessage);
  const item = stamp("#file-row", {
    row: String(row),
    title: username ?? "",
    name: displayName ?? "",
    email: email ?? "",
    reason: key ? t(key) : reason ?? "",
  });
  find(".badges", item).append(...groupBadges(groups).map(badgeElement));
  return item;
}

async function inviteAll() {
  const { file, emptyGroups } = shown;
  if (!(await agreesToNewGroups(emptyGroups))) return;
  try {
    const { invitations, csv } = await client.call("adminInviteFromFile", { file });
    // The links of an earlier file cannot be shown again, so they stay in the download.
    links = result.hidden ? csv : links + csv.slice(csv.indexOf("\n") + 1);
    fill({ expiry: dateAndTime(invitations[0].expiresAt) }, result);
    preview.hidden = true;
    result.hidden = false;
    result.focus();
    dispatchEvent(new Event("invited"));
  } catch (error) {
    // Someone took one of the names since the preview.
    if (!hasCode(error, "bad_rows")) throw error;
    await showPreview(file);
  }
}

picker.addEventListener("change", () => choose().catch(onFailure));
onAction(find("#invite-all"), inviteAll);
onAction(find("#download-links"), () => saveCSV("invitations", [links]));
