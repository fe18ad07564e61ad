/** Every failure: a stable `code`, a `message` fit to show, and the HTTP `status` (0 if not the server's). */
export class LatchkeyError extends Error {
    /** @param {string} code @param {string} message */
    constructor(code: string, message: string, status?: number);
    code: string;
    status: number;
}
export class Latchkey {
    /** False in old browsers, some in-app ones, and on pages that are neither HTTPS nor localhost. */
    static get isSupported(): boolean;
    /**
     * @param {object} settings
     * @param {string | URL} [settings.base] Where the server is mounted; by default, where this module came from.
     * @param {string} [settings.rpId] The relying party ID. Without it, the module asks the server.
     * @param {() => void} [settings.onConfirm] Called before an operation stops to ask for a passkey again.
     * @param {"cookie" | "token"} [settings.session] With "token", `signIn` starts a session that only this object has.
     * @param {string[]} [settings.apis] Origins that `fetch` may call, besides the page's and the server's.
     */
    constructor({ base, rpId, onConfirm, session, apis, }?: {
        base?: string | URL | undefined;
        rpId?: string | undefined;
        onConfirm?: (() => void) | undefined;
        session?: "cookie" | "token" | undefined;
        apis?: string[] | undefined;
    });
    /** @private */
    private base;
    /** @private */
    private rpId;
    /** @private */
    private onConfirm;
    /** @private @type {{stop: AbortController, ended: Promise<unknown>} | undefined} */
    private offer;
    /** @private @type {AbortController | undefined} */
    private prompt;
    /** @private */
    private apiOrigins;
    /** @private */
    private keepsToken;
    /** @private @type {{Authorization?: string}} */
    private authorization;
    /**
     * Runs any operation. One that needs a recent passkey check asks for it and is tried again.
     * @param {string} operation @param {Arguments} [args] @returns {Promise<any>}
     */
    call(operation: string, args?: Arguments | undefined): Promise<any>;
    /**
     * The browser's `fetch`, with this session's token or cookie, for calling your own API.
     * @param {RequestInfo | URL} resource @param {RequestInit} [options] @returns {Promise<Response>}
     */
    fetch(resource: RequestInfo | URL, options?: RequestInit | undefined): Promise<Response>;
    /**
     * Who is signed in, if anyone.
     * @returns {Promise<User | null>}
     */
    currentUser(): Promise<User | null>;
    /**
     * @param {{username?: string, displayName?: string, grant?: string} & Extensions} args
     * @returns {Promise<{userId: string} & Results>}
     */
    createAccount(args: {
        username?: string;
        displayName?: string;
        grant?: string;
    } & Extensions): Promise<{
        userId: string;
    } & Results>;
    /**
     * Answers the new passkey; with a grant it signs in instead, and answers the account and `passkeyId`.
     * @param {{name?: string, grant?: string} & Extensions} [args]
     */
    addPasskey(args?: ({
        name?: string | undefined;
        grant?: string | undefined;
    } & Extensions) | undefined): Promise<any>;
    /**
     * @param {string} [username] Without one, the browser offers every passkey it has for the site.
     * @param {Extensions} options @returns {Promise<{userId: string, displayName: string, credo: string} & Results>}
     */
    signIn(username?: string | undefined, { extensions }?: Extensions): Promise<{
        userId: string;
        displayName: string;
        credo: string;
    } & Results>;
    /**
     * Adds a passkey with a grant from the backend's `enroll`. No session starts.
     * @param {string} grant @param {{name?: string} & Extensions} options @returns {Promise<Passkey & Results>}
     */
    enroll(grant: string, { name, extensions }?: {
        name?: string;
    } & Extensions): Promise<Passkey & Results>;
    /**
     * Has the password manager add a passkey with no prompt, right after a password sign-in. It never fails.
     * @param {string | (() => Promise<string>)} grant A conditional one. A function is called only if it could be used.
     * @param {Extensions} options
     * @returns {Promise<(Passkey & Results) | null>} Null if the browser cannot or will not, or was stopped.
     */
    upgrade(grant: string | (() => Promise<string>), { extensions }?: Extensions): Promise<(Passkey & Results) | null>;
    /**
     * Signs in for a site that keeps its own sessions. Send the ticket to its backend.
     * @param {string} context From the backend. @param {{username?: string} & Extensions} options
     * @returns {Promise<Ticket>}
     */
    signInForTicket(context: string, { username, extensions }?: {
        username?: string;
    } & Extensions): Promise<Ticket>;
    /**
     * Approves the action that the context describes. The device does not show that action, so the page must.
     * @param {string} context From the backend. @param {{username?: string} & Extensions} [options]
     */
    approve(context: string, options?: ({
        username?: string | undefined;
    } & Extensions) | undefined): Promise<Ticket>;
    /**
     * Checks a passkey of the signed-in user, which makes the session fresh.
     * @param {Extensions} options @returns {Promise<Results | undefined>}
     */
    confirm({ extensions }?: Extensions): Promise<Results | undefined>;
    signOut(): Promise<void>;
    /**
     * Removes a passkey from the account, then from this device.
     * @param {string} id
     */
    deletePasskey(id: string): Promise<void>;
    /** Deletes the account, then removes its passkeys from this device. */
    deleteAccount(): Promise<void>;
    /**
     * Tells this device the account's current names, and which passkeys were removed from it. It never fails.
     * @param {User} user
     */
    updateDevice({ username, displayName }: User): Promise<void>;
    /**
     * Offers passkeys in the field marked `autocomplete="username webauthn"`, renewing the challenge as needed.
     * @param {(error: LatchkeyError) => void} [onRefusal] Told when a chosen passkey fails; the offer goes on.
     * @param {Extensions & {onResults?: (results: Record<string, any>) => void}} options
     * @returns {Promise<boolean>} True once signed in; false if unavailable, stopped or replaced by a ceremony.
     */
    autofill(onRefusal?: ((error: LatchkeyError) => void) | undefined, { extensions, onResults }?: Extensions & {
        onResults?: ((results: Record<string, any>) => void) | undefined;
    }): Promise<boolean>;
    /**
     * As `autofill`, for a site that keeps its own sessions.
     * @param {string} context @param {(error: LatchkeyError) => void} [onRefusal] @param {Extensions} options
     * @returns {Promise<Ticket | null>} Null if unavailable, stopped or replaced by a ceremony.
     */
    autofillForTicket(context: string, onRefusal?: ((error: LatchkeyError) => void) | undefined, { extensions }?: Extensions): Promise<Ticket | null>;
    /** Browsers allow one request at a time, so every ceremony does this first. It stops an upgrade too. */
    stopAutofill(): Promise<void>;
    /**
     * Replaces the request that waits in the background. Nobody asked for it, so a failure only gives null.
     * @private @param {(stopped: AbortSignal) => Promise<any>} run
     */
    private startOffer;
    /** @private @param {Arguments} args @param {AbortSignal} stopped @param {(error: LatchkeyError) => void} onRefusal */
    private keepOffering;
    /**
     * Cancels any ceremony whose prompt is still open, since some password managers never answer.
     * @private @param {string} operation @param {Arguments} args @param {"create" | "get"} method
     */
    private ceremony;
    /** @private @param {string} operation @param {Arguments} args */
    private begin;
    /** @private @param {string} operation @param {Awaited<ReturnType<typeof askDevice>>} made @param {Arguments} args */
    private finish;
    /** @private @param {string} credentialId */
    private forget;
    /**
     * Every ceremony's options name the RP ID. Beginning a sign-in stores nothing, so it serves as the question.
     * @private
     */
    private relyingPartyId;
    /** @private @template T @param {() => Promise<T>} action */
    private confirmingIfAsked;
    /**
     * @private @param {string} operation @param {Arguments} args @param {unknown} [session] What a ceremony began with.
     * @returns {Promise<any>}
     */
    private post;
}
export type User = {
    userId: string;
    username: string;
    displayName: string;
    credo: string;
    email: string;
    externalId?: string;
};
export type Passkey = {
    id: string;
    name: string;
    provider: string | null;
    createdAt: string;
    lastUsedAt: string | null;
    backedUp: boolean;
    current: boolean;
    transports: string[];
};
export type PasskeyList = {
    passkeys: Passkey[];
    userHandle: string;
    recoveryCodesLeft: number;
    otherUserHandles: string[];
    removedIds: string[];
};
export type Arguments = Record<string, unknown>;
/**
 * WebAuthn's extension inputs, such as `prf`, for the device alone.
 */
export type Extensions = {
    extensions?: object;
};
/**
 * Present if extensions were given. Never sent on.
 */
export type Results = {
    extensionResults?: Record<string, any>;
};
/**
 * For the site's backend, which can redeem it once.
 */
export type Ticket = {
    ticket: string;
} & Results;
