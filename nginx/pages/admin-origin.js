// Leads those who administer to LATCHKEY_ADMIN_ORIGIN. The server refuses them elsewhere, whatever a page does.

/** The base path on that origin. Without the setting, or in an operator's copy of a page, it is on this origin. */
const adminBase = new URL(document.documentElement.dataset.adminBase ?? "", location.href);

/** Only the setting makes the address absolute. */
export const hasAdminOrigin = /^https?:/.test(document.documentElement.dataset.adminBase ?? "");

export const isOutsideAdminOrigin = adminBase.origin !== location.origin;

/**
 * This page's address on the admin origin.
 * @param {string} [grant] For the page there to take up.
 */
export function addressAtAdminOrigin(grant) {
  const fragment = grant ? `#${new URLSearchParams({ grant })}` : "";
  return adminBase.origin + location.pathname + location.search + fragment;
}

/** Shows the page's note that leads to the admin origin, if this is another origin. */
export function offerAdminOrigin() {
  const note = document.querySelector("#admin-origin");
  note?.toggleAttribute("hidden", !isOutsideAdminOrigin);
  note?.querySelector("a")?.setAttribute("href", addressAtAdminOrigin());
}
