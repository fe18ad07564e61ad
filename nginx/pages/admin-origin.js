// Leads those who administer to the first of LATCHKEY_ORIGINS. The server refuses them elsewhere, whatever a page does.

/** The base path on that origin. With one origin, or in an operator's copy of a page, it is on this origin. */
const adminBase = new URL(document.documentElement.dataset.adminBase ?? "", location.href);

export const isOutsideAdminOrigin = adminBase.origin !== location.origin;

/**
 * This page's address on the first origin.
 * @param {string} [grant] For the page there to take up.
 */
export function addressAtAdminOrigin(grant) {
  const fragment = grant ? `#${new URLSearchParams({ grant })}` : "";
  return adminBase.origin + location.pathname + location.search + fragment;
}

/** Shows the page's note that leads to the first origin, if this is another origin. */
export function offerAdminOrigin() {
  const note = document.querySelector("#admin-origin");
  note?.toggleAttribute("hidden", !isOutsideAdminOrigin);
  note?.querySelector("a")?.setAttribute("href", addressAtAdminOrigin());
}
