// QR codes. The server lays out the squares, and this draws them, always dark on light.
import { t } from "./messages.js";
import { find, latchkey } from "./page.js";

const SVG = "http://www.w3.org/2000/svg";

/** @param {string[]} rows In each, 1 is a dark square. */
export function drawQRCode(rows) {
  const runs = rows.flatMap((row, y) =>
    [...row.matchAll(/1+/g)].map(({ 0: { length }, index }) => `M${index} ${y}h${length}v1h-${length}z`),
  );
  const path = document.createElementNS(SVG, "path");
  path.setAttribute("d", runs.join(""));
  const image = document.createElementNS(SVG, "svg");
  image.setAttribute("class", "qr-code");
  image.setAttribute("viewBox", `0 0 ${rows.length} ${rows.length}`);
  image.setAttribute("role", "img");
  image.setAttribute("aria-label", t("common.qrCode"));
  image.append(path);
  return image;
}

/**
 * Adds the QR code of the link that a panel is showing. The link can be copied without it, so a failure is not shown.
 * @param {HTMLElement} panel
 */
export function showQRCode(panel) {
  const link = find(".secret", panel);
  const url = link.textContent;
  panel.querySelector(".qr-code")?.remove();
  latchkey.call("drawQRCode", { url }).then(({ qrCode }) => {
    if (link.textContent === url) link.after(drawQRCode(qrCode));
  }, console.warn);
}
