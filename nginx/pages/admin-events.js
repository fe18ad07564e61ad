// The audit trail, newest first, in plain words.
import { offerApps } from "./admin-apps.js";
import { drawChart } from "./admin-chart.js";
import { exportList } from "./admin-export.js";
import { client, onAction } from "./admin-session.js";
import { addressOf, go, pagedList, row, titleOf } from "./admin-view.js";
import catalogue from "./catalogue-admin.js";
import { clientName, lines } from "./describe.js";
import { hasMessage, locale, t } from "./messages.js";
import { complain, field, fill, find } from "./page.js";

/** @typedef {{actorKind: string | null, actorId: string | null, actorName: string | null}} Acted */
/**
 * @typedef {Acted & {at: string, action: string, refusal: string | null, userId: string | null,
 *   username: string | null, externalId: string | null, detail: string | null, passkeyName: string | null,
 *   address: string | null, userAgent: string | null, newBrowser: boolean}} AuditEvent
 */

const ACTION_KEY = "admin.action.";
const action = field("#action");
const FILTERS = { action, refused: field("#outcome"), app: field("#of-app"), from: field("#from"), to: field("#to") };
const loadEvents = pagedList("#events", "adminListEvents", "events", (event) => eventRow(event, true));
/** @type {{userId?: string, actorId?: string}} */
let people = {};

/** @param {URLSearchParams} query */
export async function showEvents(query) {
  await offerApps(FILTERS.app);
  for (const [name, input] of Object.entries(FILTERS)) input.value = query.get(name) ?? "";
  people = { userId: query.get("userId") || undefined, actorId: query.get("actorId") || undefined };
  // Not awaited: counting takes longer than listing.
  drawChart();
  await Promise.all([loadEvents(chosenFilters()), namePerson()]);
}

/** The form, as the arguments of `adminListEvents`. */
function chosenFilters() {
  const [kind, refused, app, from, to] = Object.values(FILTERS).map(({ value }) => value || undefined);
  return { ...people, action: kind, refused, app, since: midnight(from, 0), until: midnight(to, 1), order: "newest" };
}

/**
 * When a day begins where the browser is.
 * @param {string | undefined} date @param {number} daysLater
 */
function midnight(date, daysLater) {
  if (!date) return undefined;
  const time = new Date(`${date}T00:00`);
  time.setDate(time.getDate() + daysLater);
  return time.toISOString();
}

/** Shows what the form asks for, and returns whether it could. */
function applyFilters() {
  const values = Object.fromEntries(Object.entries(FILTERS).map(([name, { value }]) => [name, value]));
  const isBackwards = Boolean(values.to) && values.to < values.from;
  if (isBackwards) complain(t("admin.events.backwards"), FILTERS.to);
  else go(addressOf({ view: "events", ...people, ...values }));
  return !isBackwards;
}

async function namePerson() {
  const userId = people.userId ?? people.actorId;
  find("#person-filter").hidden = !userId;
  find("#chart").hidden = Boolean(userId);
  if (!userId) return;
  // Events can outlive their account.
  const name = await client.call("adminReadUser", { userId }).then(titleOf, () => userId);
  fill({ "person-filter": t(people.userId ? "admin.events.about" : "admin.events.by", { name }) });
}

/** @param {Acted} acted */
export function actorOf({ actorKind, actorId, actorName }) {
  const name = actorName || actorId || "";
  if (actorKind === "person" && !name) return t("admin.actor.erased");
  return actorKind && t(`admin.actor.${actorKind}`, { name });
}

/** @param {AuditEvent} event @param {boolean} namesAccount False on the account's own page. */
export function eventRow(event, namesAccount) {
  const { userId, refusal, address, userAgent } = event;
  const what = hasMessage(ACTION_KEY + event.action) ? t(ACTION_KEY + event.action) : event.action;
  const isOwnAct = userId !== null && event.actorId === userId;
  const time = new Date(event.at).toLocaleString(locale, { dateStyle: "medium", timeStyle: "medium" });
  const circumstances = [time, isOwnAct ? null : actorOf(event), address, userAgent && clientName(userAgent)];
  return row({
    title: [namesAccount && titleOf(event), what].filter(Boolean).join(" · "),
    place: namesAccount && userId ? { view: "person", id: userId } : null,
    badges: refusal ? [{ label: t("admin.events.refused"), kind: "warning" }] : [],
    reason: refusal ? explain(refusal, event) : "",
    facts: lines(subjectOf(event), circumstances),
  });
}

/**
 * What an event was about, such as a passkey or a group. A refusal's detail only repeats its code in English, except
 * that an app's refusal names the app and what was wrong with its request.
 * @param {AuditEvent} event
 */
function subjectOf(event) {
  if (event.newBrowser && event.action === "sign_in") return [event.passkeyName, t("account.newBrowser")];
  return [...new Set([event.passkeyName, event.refusal && !isOfApp(event) ? null : event.detail])];
}

/** @param {AuditEvent} event */
function isOfApp(event) {
  return event.action.startsWith("app_");
}

/**
 * OpenID Connect has its own codes, and one of them is spelled like one of Latchkey's.
 * @param {string} code @param {AuditEvent} event
 */
function explain(code, event) {
  const table = isOfApp(event) ? "appRefusal" : "refusal";
  return t(`admin.${table}.${hasMessage(`admin.${table}.${code}`) ? code : "other"}`, { code });
}

const actionKeys = Object.keys(catalogue.messages).filter((key) => key.startsWith(ACTION_KEY));
actionKeys.sort((first, second) => t(first).localeCompare(t(second), locale));
action.append(...actionKeys.map((key) => new Option(t(key), key.slice(ACTION_KEY.length))));
onAction(find("#event-filters"), applyFilters);
onAction(find("#export-events"), () => applyFilters() && exportList("events", "adminListEvents", chosenFilters()));
