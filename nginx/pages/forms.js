// Adds passkeys to a site's own forms, with no script of the site's. A form asks for that with `data-latchkey`:
//
//   sign-in, approve  Submitting asks for a passkey, then posts the form with a `ticket` for its `data-context`.
//   enroll            Submitting posts the form in the background, and adds a passkey with the grant that comes back.
//
// What happened is written to the form's <output>, and sent as a `latchkey` event that the site can cancel.

import { Latchkey, LatchkeyError } from "./latchkey.js";

const DOUBLE_CLICK_MS = 1000;
/** After this long, another press replaces a prompt that has not answered. */
const PATIENCE_MS = 5000;

const latchkey = new Latchkey();

for (const form of /** @type {NodeListOf<HTMLFormElement>} */ (document.querySelectorAll("form[data-latchkey]"))) {
  if (form.dataset.latchkey === "enroll") {
    addEnrollment(form);
  } else {
    addTickets(form);
  }
}

/** @param {HTMLFormElement} form */
function addTickets(form) {
  const field = form.appendChild(Object.assign(document.createElement("input"), { type: "hidden", name: "ticket" }));
  const context = () => form.dataset.context ?? "";
  const complain = (/** @type {LatchkeyError} */ error) => report(form, error);

  /** @param {{ticket: string} | null} answer @param {HTMLElement | null} button */
  const send = (answer, button) => {
    if (!answer) return;
    field.value = answer.ticket;
    form.requestSubmit(button);
    // A page that the Back button restores must ask again, since its ticket is spent.
    field.value = "";
  };
  const offer = () => {
    if (form.dataset.latchkey !== "sign-in" || !document.querySelector("[autocomplete~=webauthn]")) return;
    latchkey.autofillForTicket(context(), complain).then((answer) => send(answer, submitButton(form)));
  };

  const press = oneAtATime(
    async (button) => send(await latchkey.signInForTicket(context(), { username: form.dataset.username }), button),
    (error) => {
      complain(error);
      offer();
    },
  );
  form.addEventListener("submit", (event) => field.value || press(event));
  offer();
}

/** @param {HTMLFormElement} form */
function addEnrollment(form) {
  const press = oneAtATime(
    async (button) => {
      await latchkey.enroll(await fetchGrant(form, button, false));
      report(form);
    },
    (error) => report(form, error),
  );
  form.addEventListener("submit", press);
  if ("upgrade" in form.dataset) latchkey.upgrade(() => fetchGrant(form, submitButton(form), true));
}

/**
 * Makes a form's listener, for which a double click is one press. Only the latest press reports a failure.
 * @param {(button: HTMLElement | null) => Promise<void>} action @param {(error: LatchkeyError) => void} onFailure
 */
function oneAtATime(action, onFailure) {
  let latest = { deafUntil: 0 };
  return async (/** @type {SubmitEvent} */ event) => {
    event.preventDefault();
    const now = performance.now();
    if (now < latest.deafUntil) return;
    const press = { deafUntil: now + PATIENCE_MS };
    latest = press;
    try {
      await action(event.submitter);
      press.deafUntil = now + DOUBLE_CLICK_MS;
    } catch (error) {
      press.deafUntil = 0;
      if (press === latest) onFailure(/** @type {LatchkeyError} */ (error));
    }
  };
}

/**
 * The site answers with the grant, or with an error status and a sentence, both as plain text.
 * @param {HTMLFormElement} form @param {HTMLElement | null} button @param {boolean} conditional
 */
async function fetchGrant(form, button, conditional) {
  const body = new FormData(form);
  if (button instanceof HTMLButtonElement && button.name) body.set(button.name, button.value);
  body.set("conditional", String(conditional));
  // `form.action` would be the form's field of that name, if it has one.
  const response = await fetch(form.getAttribute("action") ?? "", { method: "POST", body }).catch(() => {
    throw new LatchkeyError("offline", "The server could not be reached. Check your connection and try again.");
  });
  const text = (await response.text()).trim();
  if (response.ok && /^[\w-]+$/.test(text)) return text;
  const isSentence = !response.ok && response.headers.get("Content-Type")?.startsWith("text/plain");
  throw new LatchkeyError("no_grant", isSentence ? text : "This site cannot add a passkey right now.", response.status);
}

/** @param {HTMLFormElement} form @returns {HTMLElement | null} */
function submitButton(form) {
  return form.querySelector("button:not([type]), [type=submit]");
}

/** @param {HTMLFormElement} form @param {LatchkeyError} [error] Without one, a passkey was added. */
function report(form, error) {
  const event = new CustomEvent("latchkey", { detail: { error }, bubbles: true, cancelable: true });
  if (form.dispatchEvent(event)) form.querySelector("output")?.replaceChildren(error?.message ?? "Passkey added.");
}
