// Saves CSV that the server wrote.
import { client } from "./admin-session.js";
import { t } from "./messages.js";
import { say } from "./page.js";

const PAGE_SIZE = 500;
/** Without it, Excel does not read a file as UTF-8. */
const BYTE_ORDER_MARK = "\ufeff";

/** @param {string} name @param {BlobPart[]} parts */
export function saveCSV(name, parts) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([BYTE_ORDER_MARK, ...parts], { type: "text/csv" }));
  link.download = `${name}.csv`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}

/**
 * Saves a whole list. Each page becomes a blob at once, since browsers keep large amounts of those on disk.
 * @param {string} name @param {string} operation @param {Record<string, unknown>} filters
 */
export async function exportList(name, operation, filters) {
  say(t("admin.export.running"));
  const parts = [];
  let after;
  do {
    /** @type {{csv: string, next: string | null}} */
    const page = await client.call(operation, { ...filters, csv: true, limit: PAGE_SIZE, after });
    parts.push(new Blob([page.csv]));
    after = page.next;
  } while (after);
  saveCSV(name, parts);
  say(t("admin.export.done"));
}
