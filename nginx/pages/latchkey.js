// The browser's client for a Latchkey server. It imports nothing and knows no page, so any site can use it.
// Sessions live in HttpOnly cookies, or on request in this module's memory. No bearer token is handed to the caller.

/**
 * @typedef {{userId: string, username: string, displayName: string, credo: string, email: string,
 *   externalId?: string}} User
 */
/**
 * @typedef {{id: string, name: string, provider: string | null, createdAt: string, lastUsedAt: string | null,
 *   backedUp: boolean, current: boolean, transports: string[]}} Passkey
 */
/**
 * @typedef {{passkeys: Passkey[], userHandle: string, recoveryCodesLeft: number, otherUserHandles: string[],
 *   removedIds: string[]}} PasskeyList
 */
/** @typedef {Record<string, unknown>} Arguments */
/** @typedef {{extensions?: object}} Extensions WebAuthn's extension inputs, such as `prf`, for the device alone. */
/** @typedef {{extensionResults?: Record<string, any>}} Results Present if extensions were given. Never sent on. */
/** @typedef {{ticket: string} & Results} Ticket For the site's backend, which can redeem it once. */

/** Share of a challenge's life after which autofill replaces it, leaving time for a slow fingerprint. */
const RENEW_AT = 0.8;
const FIRST_RETRY_MS = 1000;
const LONGEST_RETRY_MS = 60000;
const SIGNAL_PATIENCE_MS = 1000;

/** Every failure: a stable `code`, a `message` fit to show, and the HTTP `status` (0 if not the server's). */
export class LatchkeyError extends Error {
  /** @param {string} code @param {string} message */
  constructor(code, message, status = 0) {
    super(message);
    this.name = "LatchkeyError";
    this.code = code;
    this.status = status;
  }
}

export class Latchkey {
  /**
   * @param {object} settings
   * @param {string | URL} [settings.base] Where the server is mounted; by default, where this module came from.
   * @param {string} [settings.rpId] The relying party ID. Without it, the module asks the server.
   * @param {() => void} [settings.onConfirm] Called before an operation stops to ask for a passkey again.
   * @param {"cookie" | "token"} [settings.session] With "token", `signIn` starts a session that only this object has.
   * @param {string[]} [settings.apis] Origins that `fetch` may call, besides the page's and the server's.
   */
  constructor({
    base = new URL("../", import.meta.url), rpId, onConfirm = () => {}, session = "cookie", apis = [],
  } = {}) {
    /** @private */
    this.base = new URL(base, location.href);
    /** @private */
    this.rpId = rpId;
    /** @private */
    this.onConfirm = onConfirm;
    /** @private @type {{stop: AbortController, ended: Promise<unknown>} | undefined} */
    this.offer = undefined;
    /** @private @type {AbortController | undefined} */
    this.prompt = undefined;
    /** @private */
    this.apiOrigins = [location.href, this.base, ...apis].map((address) => new URL(address).origin);
    /** @private */
    this.keepsToken = session === "token";
    /** @private @type {{Authorization?: string}} */
    this.authorization = {};
  }

  /** False in old browsers, some in-app ones, and on pages that are neither HTTPS nor localhost. */
  static get isSupported() {
    return typeof PublicKeyCredential !== "undefined" && Boolean(navigator.credentials);
  }

  /**
   * Runs any operation. One that needs a recent passkey check asks for it and is tried again.
   * @param {string} operation @param {Arguments} [args] @returns {Promise<any>}
   */
  call(operation, args = {}) {
    return this.confirmingIfAsked(() => this.post(operation, args));
  }

  /**
   * The browser's `fetch`, with this session's token or cookie, for calling your own API.
   * @param {RequestInfo | URL} resource @param {RequestInit} [options] @returns {Promise<Response>}
   */
  async fetch(resource, options) {
    const request = new Request(resource, { credentials: this.keepsToken ? "omit" : "include", ...options });
    const { origin } = new URL(request.url);
    if (!this.apiOrigins.includes(origin)) {
      throw new LatchkeyError("unlisted_api", `${origin} is not in \`apis\`, so it is not sent the session.`);
    }
    if (this.authorization.Authorization) request.headers.set("Authorization", this.authorization.Authorization);
    return fetch(request);
  }

  /**
   * Who is signed in, if anyone.
   * @returns {Promise<User | null>}
   */
  currentUser() {
    return this.post("readUser", {}).catch(nullIfSignedOut);
  }

  /**
   * @param {{username?: string, displayName?: string, grant?: string} & Extensions} args
   * @returns {Promise<{userId: string} & Results>}
   */
  createAccount(args) {
    return this.ceremony("createUser", args, "create");
  }

  /**
   * Answers the new passkey; with a grant it signs in instead, and answers the account and `passkeyId`.
   * @param {{name?: string, grant?: string} & Extensions} [args]
   */
  addPasskey(args = {}) {
    return this.confirmingIfAsked(() => this.ceremony("addPasskey", args, "create"));
  }

  /**
   * @param {string} [username] Without one, the browser offers every passkey it has for the site.
   * @param {Extensions} options @returns {Promise<{userId: string, displayName: string, credo: string} & Results>}
   */
  signIn(username, { extensions } = {}) {
    return this.ceremony("login", { username: username || undefined, extensions }, "get");
  }

  /**
   * Adds a passkey with a grant from the backend's `enroll`. No session starts.
   * @param {string} grant @param {{name?: string} & Extensions} options @returns {Promise<Passkey & Results>}
   */
  enroll(grant, { name, extensions } = {}) {
    return this.ceremony("addPasskey", { grant, name, extensions, session: "token" }, "create");
  }

  /**
   * Has the password manager add a passkey with no prompt, right after a password sign-in. It never fails.
   * @param {string | (() => Promise<string>)} grant A conditional one. A function is called only if it could be used.
   * @param {Extensions} options
   * @returns {Promise<(Passkey & Results) | null>} Null if the browser cannot or will not, or was stopped.
   */
  upgrade(grant, { extensions } = {}) {
    return this.startOffer(async (stopped) => {
      if (!(await /** @type {any} */ (PublicKeyCredential).getClientCapabilities()).conditionalCreate) return null;
      const args = { grant: typeof grant === "string" ? grant : await grant(), extensions, session: "token" };
      const made = await awaitChoice("create", await this.begin("addPasskey", args), stopped);
      if (!made) return null;
      return this.finish("addPasskey", made, args).catch(async (error) => {
        // The person never saw this passkey, and would not know why it fails. A 400 says that it was not stored,
        // unless the browser sent the request twice.
        if (error.status === 400 && error.code !== "challenge_used") await this.forget(made.credential.id);
        return null;
      });
    });
  }

  /**
   * Signs in for a site that keeps its own sessions. Send the ticket to its backend.
   * @param {string} context From the backend. @param {{username?: string} & Extensions} options
   * @returns {Promise<Ticket>}
   */
  signInForTicket(context, { username, extensions } = {}) {
    return this.ceremony("login", { session: "ticket", context, username, extensions }, "get");
  }

  /**
   * Approves the action that the context describes. The device does not show that action, so the page must.
   * @param {string} context From the backend. @param {{username?: string} & Extensions} [options]
   */
  approve(context, options) {
    return this.signInForTicket(context, options);
  }

  /**
   * Checks a passkey of the signed-in user, which makes the session fresh.
   * @param {Extensions} options @returns {Promise<Results | undefined>}
   */
  async confirm({ extensions } = {}) {
    const answer = await this.ceremony("confirm", { extensions }, "get");
    return extensions && answer;
  }

  async signOut() {
    await this.post("logout", {}).catch(nullIfSignedOut);
  }

  /**
   * Removes a passkey from the account, then from this device.
   * @param {string} id
   */
  async deletePasskey(id) {
    await this.call("deletePasskey", { id });
    await this.forget(id);
  }

  /** Deletes the account, then removes its passkeys from this device. */
  async deleteAccount() {
    const { passkeys } = /** @type {PasskeyList} */ (await this.post("listPasskeys", {}));
    await this.call("deleteUser");
    await Promise.all(passkeys.map(({ id }) => this.forget(id)));
  }

  /**
   * Tells this device the account's current names, and which passkeys were removed from it. It never fails.
   * @param {User} user
   */
  async updateDevice({ username, displayName }) {
    try {
      const { userHandle, otherUserHandles, removedIds } = /** @type {PasskeyList} */ (await this.call("listPasskeys"));
      const names = { rpId: await this.relyingPartyId(), name: username || displayName, displayName };
      // Not `signalAllAcceptedCredentials`: after a restored backup, that would destroy every newer passkey.
      await Promise.all(removedIds.map((id) => this.forget(id)));
      for (const userId of [userHandle, ...otherUserHandles]) {
        await signalDevice("signalCurrentUserDetails", { ...names, userId });
      }
    } catch {
      // The device hears of it at the next visit.
    }
  }

  /**
   * Offers passkeys in the field marked `autocomplete="username webauthn"`, renewing the challenge as needed.
   * @param {(error: LatchkeyError) => void} [onRefusal] Told when a chosen passkey fails; the offer goes on.
   * @param {Extensions & {onResults?: (results: Record<string, any>) => void}} options
   * @returns {Promise<boolean>} True once signed in; false if unavailable, stopped or replaced by a ceremony.
   */
  async autofill(onRefusal = () => {}, { extensions, onResults } = {}) {
    const answer = await this.startOffer((stopped) => this.keepOffering({ extensions }, stopped, onRefusal));
    if (answer?.extensionResults) onResults?.(answer.extensionResults);
    return Boolean(answer);
  }

  /**
   * As `autofill`, for a site that keeps its own sessions.
   * @param {string} context @param {(error: LatchkeyError) => void} [onRefusal] @param {Extensions} options
   * @returns {Promise<Ticket | null>} Null if unavailable, stopped or replaced by a ceremony.
   */
  autofillForTicket(context, onRefusal = () => {}, { extensions } = {}) {
    const args = { session: "ticket", context, extensions };
    return this.startOffer((stopped) => this.keepOffering(args, stopped, onRefusal));
  }

  /** Browsers allow one request at a time, so every ceremony does this first. It stops an upgrade too. */
  async stopAutofill() {
    this.offer?.stop.abort();
    await this.offer?.ended;
  }

  /**
   * Replaces the request that waits in the background. Nobody asked for it, so a failure only gives null.
   * @private @param {(stopped: AbortSignal) => Promise<any>} run
   */
  startOffer(run) {
    const stop = new AbortController();
    const ended = this.stopAutofill().then(() => run(stop.signal)).catch(() => null);
    this.offer = { stop, ended };
    return ended;
  }

  /** @private @param {Arguments} args @param {AbortSignal} stopped @param {(error: LatchkeyError) => void} onRefusal */
  async keepOffering(args, stopped, onRefusal) {
    if (!(await canAutofill())) return null;
    let retryMs = FIRST_RETRY_MS;
    while (!stopped.aborted) {
      let chosen;
      try {
        chosen = await awaitChoice("get", await this.begin("login", args), stopped);
        if (chosen && !stopped.aborted) return await this.finish("login", chosen, args);
        retryMs = FIRST_RETRY_MS;
      } catch (error) {
        // Until a passkey is chosen nobody has asked for anything, so there is nothing to report.
        if (chosen && error instanceof LatchkeyError) onRefusal(error);
        await pause(retryMs, stopped);
        retryMs = Math.min(retryMs * 2, LONGEST_RETRY_MS);
      }
    }
    return null;
  }

  /**
   * Cancels any ceremony whose prompt is still open, since some password managers never answer.
   * @private @param {string} operation @param {Arguments} args @param {"create" | "get"} method
   */
  async ceremony(operation, args, method) {
    if (!Latchkey.isSupported) throw deviceError("NotSupportedError");
    this.prompt?.abort();
    this.prompt = new AbortController();
    const { signal } = this.prompt;
    await this.stopAutofill();
    const publicKey = await this.begin(operation, args);
    const ask = () => Promise.race([whenAborted(signal), askDevice(method, { publicKey, signal })]);
    const made = !signal.aborted && (await ask());
    if (!made) throw deviceError("NotAllowedError");
    return this.finish(operation, made, args);
  }

  /** @private @param {string} operation @param {Arguments} args */
  async begin(operation, { extensions, ...args }) {
    const request = this.keepsToken ? { session: "token", ...args } : args;
    // Two tabs that began at once with no cookie would each be given one, and the later would void the earlier.
    const { publicKey } = await withLock("begin", () => this.post(operation, request, args.session));
    this.rpId = this.rpId ?? publicKey.rpId ?? publicKey.rp?.id;
    for (const entity of [publicKey.user, publicKey.allowCredentials, publicKey.excludeCredentials].flat()) {
      if (entity) entity.id = decode(entity.id);
    }
    return { ...publicKey, extensions, challenge: decode(publicKey.challenge) };
  }

  /** @private @param {string} operation @param {Awaited<ReturnType<typeof askDevice>>} made @param {Arguments} args */
  async finish(operation, { credential, extensionResults }, { context, session }) {
    try {
      const answer = await this.post(operation, { ...credential, context }, session);
      if (this.keepsToken && answer.bearerToken) this.authorization = { Authorization: `Bearer ${answer.bearerToken}` };
      delete answer.bearerToken;
      // Not enumerable, so that a site which posts the whole answer does not post a PRF key with it.
      return extensionResults ? Object.defineProperty(answer, "extensionResults", { value: extensionResults }) : answer;
    } catch (error) {
      // Not for `unknown_credential`: after a restored backup, that would destroy a passkey that could work again.
      if (error instanceof LatchkeyError && error.code === "credential_deleted") await this.forget(credential.id);
      throw error;
    }
  }

  /** @private @param {string} credentialId */
  async forget(credentialId) {
    const rpId = await this.relyingPartyId().catch(() => undefined);
    if (rpId) await signalDevice("signalUnknownCredential", { rpId, credentialId });
  }

  /**
   * Every ceremony's options name the RP ID. Beginning a sign-in stores nothing, so it serves as the question.
   * @private
   */
  async relyingPartyId() {
    if (!this.rpId) await this.begin("login", {});
    return this.rpId;
  }

  /** @private @template T @param {() => Promise<T>} action */
  async confirmingIfAsked(action) {
    try {
      return await action();
    } catch (error) {
      if (!(error instanceof LatchkeyError && error.code === "fresh_check_required")) throw error;
      this.onConfirm();
      await this.confirm();
      return action();
    }
  }

  /**
   * @private @param {string} operation @param {Arguments} args @param {unknown} [session] What a ceremony began with.
   * @returns {Promise<any>}
   */
  async post(operation, args, session) {
    // Tickets and enrollments need no cookie, and the server accepts none from a site on another origin.
    const credentials = session === "ticket" || session === "token" ? "same-origin" : "include";
    const response = await fetch(new URL(`?${new URLSearchParams({ operation })}`, this.base), {
      method: "POST",
      // A client with a token of its own must never act as the cookie's account instead.
      credentials: this.keepsToken ? "omit" : credentials,
      // A page may sign out as it closes.
      keepalive: operation === "logout",
      headers: { Accept: "application/json", "Content-Type": "application/json", ...this.authorization },
      body: JSON.stringify(args),
    }).catch(async () => {
      throw await explainSilence(this.base);
    });
    const answer = await response.json().catch(() => null);
    if (response.ok && answer) return answer;
    const message = answer?.error ?? `The server gave an unexpected answer (HTTP ${response.status}).`;
    throw new LatchkeyError(answer?.code ?? "unavailable", message, response.status);
  }
}

/**
 * A browser reports a refused origin just as it does a broken network. Every origin may read the module, though.
 * @param {URL} base
 */
async function explainSilence(base) {
  const isReachable = base.origin !== location.origin &&
    await fetch(new URL("latchkey/latchkey.js", base), { cache: "no-store" }).then(({ ok }) => ok, () => false);
  if (!isReachable) {
    return new LatchkeyError("offline", "The server could not be reached. Check your connection and try again.");
  }
  console.error(
    `Latchkey at ${base} refused ${location.origin}, or is overloaded. For tickets and enrollments, run: ` +
    `latchkey apps add NAME --site ${location.origin}. For sessions, add that origin to LATCHKEY_ORIGINS.`,
  );
  return new LatchkeyError("foreign_origin", "The sign-in server refused this page. Tell the site’s administrator.");
}

/** @param {LatchkeyError} error */
function nullIfSignedOut(error) {
  if (error.status !== 401) throw error;
  return null;
}

/** @type {Record<string, [code: string, message: string]>} */
const DEVICE_ERRORS = {
  NotAllowedError: ["cancelled", "No passkey was used. The request was cancelled, timed out or found none."],
  InvalidStateError: ["already_registered", "This device already has a passkey for this account."],
  NotSupportedError: ["unsupported", "Passkeys do not work here. Try an up-to-date browser, over HTTPS."],
  ConstraintError: ["unsuitable_device", "This device cannot make a passkey. It may need a screen lock or a PIN."],
  SecurityError: ["wrong_site", "Passkeys are not set up for this web address. Tell the site’s administrator."],
  UnknownError: ["device_failed", "Your device or password manager could not finish. Please try again."],
};

/** @param {string} name The name of a DOMException. */
function deviceError(name) {
  return new LatchkeyError(...(DEVICE_ERRORS[name] ?? DEVICE_ERRORS.UnknownError));
}

/** @param {"create" | "get"} method @param {any} request */
async function askDevice(method, request) {
  const credential = await navigator.credentials[method](request).catch((error) => {
    throw deviceError(error?.name);
  });
  if (!credential) throw deviceError("NotAllowedError");
  // Results such as PRF's are secret keys, so they are kept apart from what goes to the server.
  const results = attempt(() => /** @type {PublicKeyCredential} */ (credential).getClientExtensionResults());
  return { credential: serialize(credential), extensionResults: request.publicKey.extensions && (results ?? {}) };
}

async function canAutofill() {
  try {
    return Boolean(await /** @type {any} */ (PublicKeyCredential).isConditionalMediationAvailable());
  } catch {
    return false;
  }
}

/**
 * The passkey chosen from autofill or made by an upgrade. Nothing if stopped, or if the challenge is about to expire.
 * @param {"create" | "get"} method @param {{timeout: number}} publicKey @param {AbortSignal} stopped
 */
async function awaitChoice(method, publicKey, stopped) {
  if (stopped.aborted) return undefined;
  const request = new AbortController();
  const abort = () => request.abort();
  stopped.addEventListener("abort", abort, { signal: request.signal });
  // Timers stand still while a device sleeps, so the wall clock decides.
  const renewAt = Date.now() + publicKey.timeout * RENEW_AT;
  const watch = setInterval(() => Date.now() >= renewAt && abort(), Math.min(publicKey.timeout / 20, 1000));
  const aborted = whenAborted(request.signal);
  try {
    const chosen = askDevice(method, { publicKey, mediation: "conditional", signal: request.signal });
    return await Promise.race([aborted, chosen]);
  } finally {
    clearInterval(watch);
    abort();
  }
}

/**
 * Some password managers ignore the signal, and would keep the caller waiting for ever.
 * @param {AbortSignal} signal @returns {Promise<undefined>}
 */
function whenAborted(signal) {
  return new Promise((resolve) => signal.addEventListener("abort", () => resolve(undefined)));
}

/**
 * The standard JSON of a credential. Password managers return look-alikes whose `toJSON()` or getters throw,
 * so each member is taken from whichever of the two works.
 * @param {any} credential
 */
function serialize(credential) {
  const json = attempt(() => credential.toJSON());
  /** @param {(source: any) => any} read */
  const member = (read) => attempt(() => read(credential)) ?? attempt(() => read(json));
  /** @type {Arguments} */
  const response = {
    transports: member((source) => source.response.getTransports?.() ?? source.response.transports),
  };
  for (const name of ["clientDataJSON", "attestationObject", "authenticatorData", "signature", "userHandle"]) {
    response[name] = member((source) => encode(source.response[name]));
  }
  /** @type {string} */
  const id = member((source) => encode(source.rawId)) ?? member((source) => source.id);
  if (!id || !response.clientDataJSON) throw deviceError("UnknownError");
  return { id, rawId: id, type: "public-key", response, clientExtensionResults: {} };
}

/** @param {() => any} read */
function attempt(read) {
  try {
    return read();
  } catch {
    return undefined;
  }
}

/** @param {ArrayBuffer | ArrayBufferView | string | null | undefined} value */
function encode(value) {
  if (!value || typeof value === "string") return value || undefined;
  const bytes = ArrayBuffer.isView(value)
    ? new Uint8Array(value.buffer, value.byteOffset, value.byteLength)
    : new Uint8Array(value);
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** @param {string} text */
function decode(text) {
  return Uint8Array.from(atob(text.replaceAll("-", "+").replaceAll("_", "/")), (byte) => byte.charCodeAt(0)).buffer;
}

/** The Signal API is a courtesy: where it is missing, fails or never answers, life goes on. */
async function signalDevice(/** @type {string} */ method, /** @type {Arguments} */ details) {
  const sent = attempt(() => /** @type {any} */ (PublicKeyCredential)[method](details));
  await Promise.race([sent, pause(SIGNAL_PATIENCE_MS)]).catch(() => {});
}

/** @param {string} name @param {() => Promise<any>} action */
async function withLock(name, action) {
  if (!navigator.locks || promptNeedsGesture()) return action();
  /** @type {Promise<any> | undefined} */
  let result;
  try {
    await navigator.locks.request(`latchkey-${name}`, () => (result = action()));
  } catch {
    // A browser that blocks storage refuses locks too. If the action itself failed, `result` says so.
  }
  return result ?? action();
}

/**
 * WebKit before Safari 17.4 shows a page's second prompt only within a click. The click carries through a fetch, but
 * not through a lock, which is granted in a new task. Every browser on iOS is WebKit, and only Safari states its
 * version, so the others go without locks too. See https://simplewebauthn.dev/docs/advanced/browser-quirks
 */
function promptNeedsGesture() {
  if (!navigator.vendor?.startsWith("Apple")) return false;
  const [, major = 0, minor = 0] = navigator.userAgent.match(/Version\/(\d+)\.(\d+)/) ?? [];
  return Number(major) * 100 + Number(minor) < 1704;
}

/** @param {number} ms @param {AbortSignal} [stopped] Ends the pause early. */
function pause(ms, stopped) {
  return new Promise((resolve) => {
    setTimeout(resolve, stopped?.aborted ? 0 : ms);
    stopped?.addEventListener("abort", resolve, { once: true });
  });
}
