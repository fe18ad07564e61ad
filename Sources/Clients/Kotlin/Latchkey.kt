// Latchkey's client for Android. Copy this file into the app. It needs kotlinx.coroutines and Android's own org.json.
package latchkey

import kotlinx.coroutines.CancellationException
import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.NonCancellable
import kotlinx.coroutines.async
import kotlinx.coroutines.coroutineScope
import kotlinx.coroutines.delay
import kotlinx.coroutines.flow.MutableStateFlow
import kotlinx.coroutines.flow.StateFlow
import kotlinx.coroutines.withContext
import org.json.JSONException
import org.json.JSONObject
import java.io.IOException
import java.net.HttpURLConnection
import java.net.URI

/** Makes and uses passkeys. Both functions take and return WebAuthn's standard JSON, as Credential Manager does. */
interface Passkeys {
    suspend fun create(optionsJson: String): String

    suspend fun get(optionsJson: String): String
}

/** Keeps the session's token between launches. Whoever reads it is signed in, so keep it out of backups. */
interface TokenStore {
    var token: String?
}

/** Why a call failed. Cancelling the coroutine throws the usual [CancellationException] instead. */
sealed class LatchkeyException(message: String, cause: Throwable? = null) : Exception(message, cause) {
    /** For [Passkeys] to throw when the person closes the prompt. */
    class Cancelled : LatchkeyException("No passkey was used.")

    /** For [Passkeys] to throw when the device holds one of the excluded passkeys. */
    class AlreadyRegistered : LatchkeyException("This device already has a passkey for this account.")

    class Offline(cause: IOException) : LatchkeyException("The server could not be reached.", cause)

    class SignedOut : LatchkeyException("Sign in first.")

    /** The server is busy or down, and was still so after the retries. */
    class Unavailable(val retryAfterSeconds: Long?) : LatchkeyException("The server is unavailable. Try again later.")

    /** [code] is stable, such as `username_taken`. The message is a sentence for the person. */
    class Refused(val status: Int, val code: String, message: String) : LatchkeyException(message)

    class UnexpectedAnswer(detail: String) : LatchkeyException("The answer is not Latchkey's ($detail).")
}

/** A value that the account lacks is an empty string. */
data class User(val id: String, val username: String, val displayName: String, val credo: String, val email: String)

/** Times are ISO 8601 in UTC. [current] marks the passkey that started this session. */
data class Passkey(
    val id: String,
    val name: String,
    val createdAt: String,
    val lastUsedAt: String?,
    val current: Boolean,
)

data class Session(val id: String, val current: Boolean, val lastSeenAt: String, val userAgent: String?)

/** What an invitation, a link or a recovery code is for. */
data class Grant(val kind: String, val username: String, val displayName: String)

/**
 * One person's account on one Latchkey server.
 *
 * @param baseUrl The site's origin and base path, such as `https://example.com/`. Plain HTTP is for localhost only.
 * @param app The name or client id of the site whose tickets this client gets.
 */
class Latchkey(
    baseUrl: String,
    private val passkeys: Passkeys,
    private val tokens: TokenStore,
    private val app: String? = null,
) {
    private val server: Server = Server(baseUrl)
    private val state: MutableStateFlow<User?> = MutableStateFlow(null)

    /** Who is signed in. It is null at launch, until [currentUser] has asked the server. */
    val user: StateFlow<User?> get() = state

    /** Makes an account and signs in. [invitation] is an invitation's URL. */
    suspend fun signUp(username: String? = null, displayName: String? = null, invitation: String? = null): User {
        val names = json("username" to username, "displayName" to displayName, "grant" to invitation?.let(::secretOf))
        return start(ceremony("createUser", names.put("session", "token"), null, passkeys::create))
    }

    /** Without a [username], the device offers every passkey that it has for the site. */
    suspend fun signIn(username: String? = null, using: Passkeys = passkeys): User =
        start(ceremony("login", json("username" to username, "session" to "token"), null, using::get))

    /** Makes a passkey on this device with a recovery code or a link's URL, and signs in. */
    suspend fun recover(codeOrLink: String, passkeyName: String? = null): User =
        start(register(codeOrLink, passkeyName, passkeys))

    /** Forgets the token, then ends the session. The device is signed out even if this throws. */
    suspend fun signOut() {
        val token = tokens.token ?: return
        forget(token)
        nullIfSignedOut { post("logout", json(), token) }
    }

    /** Asks the server who is signed in. Null if nobody is. */
    suspend fun currentUser(): User? = nullIfSignedOut { profile("readUser", json()) }

    /** A null value stays as it is, and an empty one is cleared. Only an account with no [username] can set one. */
    suspend fun updateUser(displayName: String? = null, credo: String? = null, username: String? = null): User =
        profile("updateUser", json("displayName" to displayName, "credo" to credo, "username" to username))

    suspend fun deleteAccount(): Unit = signedIn { token ->
        post("deleteUser", json(), token)
        forget(token)
    }

    /** Checks a passkey, which makes the session fresh. Calls that need a fresh session do this themselves. */
    suspend fun confirm(): Unit = signedIn { token -> ceremony("confirm", json(), token, passkeys::get) }

    suspend fun addPasskey(name: String? = null, using: Passkeys = passkeys): Passkey =
        signedIn { token -> ceremony("addPasskey", json("name" to name), token, using::create) }.read(::passkeyOf)

    suspend fun listPasskeys(): List<Passkey> = call("listPasskeys").read { it.objects("passkeys").map(::passkeyOf) }

    suspend fun renamePasskey(id: String, name: String): Passkey =
        call("renamePasskey", "id" to id, "name" to name).read(::passkeyOf)

    suspend fun deletePasskey(id: String) {
        call("deletePasskey", "id" to id)
    }

    suspend fun listSessions(): List<Session> = call("listSessions").read { it.objects("sessions").map(::sessionOf) }

    /** [id] is a session's, or `others` for all but this one. */
    suspend fun revokeSession(id: String) {
        call("revokeSession", "id" to id)
    }

    /** The new codes replace all earlier ones. */
    suspend fun createRecoveryCodes(): List<String> = call("createRecoveryCodes").read { answer ->
        val codes = answer.getJSONArray("codes")
        List(codes.length(), codes::getString)
    }

    /** A URL for [recover] on another device. */
    suspend fun createLink(): String = call("createLink").read { it.getString("url") }

    /** Describes an invitation, a link or a recovery code without spending it. */
    suspend fun readGrant(grant: String): Grant = post("readGrant", json("grant" to secretOf(grant)), null).read {
        Grant(it.getString("kind"), it.getString("username"), it.getString("displayName"))
    }

    /** Makes a passkey with the grant that the app's backend got from `enroll`. It starts no session. */
    suspend fun enroll(grant: String, using: Passkeys = passkeys): Passkey =
        register(grant, null, using).read(::passkeyOf)

    /** Checks a passkey, and returns a ticket for the app's backend to redeem with the same [context]. */
    suspend fun ticket(context: String, username: String? = null): String {
        val arguments = json("session" to "ticket", "context" to context, "username" to username, "app" to app)
        val credential = passkeys.get(begin("login", arguments, null))
        return post("login", JSONObject(credential).put("context", context), null).read { it.getString("ticket") }
    }

    private suspend fun register(grant: String, name: String?, using: Passkeys): JSONObject {
        val arguments = json("grant" to secretOf(grant), "name" to name, "session" to "token")
        return ceremony("addPasskey", arguments, null, using::create)
    }

    // The options reach the device whole. Without their excludeCredentials it would replace the account's passkey.
    private suspend fun ceremony(
        operation: String,
        arguments: JSONObject,
        token: String?,
        ask: suspend (String) -> String,
    ): JSONObject {
        val credential = JSONObject(ask(begin(operation, arguments, token)))
        // A passkey that the device has made must be registered, even if the screen has gone meanwhile.
        return withContext(NonCancellable) { post(operation, credential, token) }
    }

    private suspend fun begin(operation: String, arguments: JSONObject, token: String?): String =
        post(operation, arguments, token).read { it.getJSONObject("publicKey").toString() }

    private suspend fun start(answer: JSONObject): User {
        tokens.token = answer.read { it.getString("bearerToken") }
        state.value = answer.read(::userOf)
        // That answer lacks the username. The person is signed in all the same if it cannot be fetched.
        return try {
            profile("readUser", json())
        } catch (error: LatchkeyException) {
            state.value ?: throw error
        }
    }

    private suspend fun profile(operation: String, arguments: JSONObject): User = signedIn { token ->
        post(operation, arguments, token).read(::userOf).also { if (tokens.token == token) state.value = it }
    }

    private suspend fun call(operation: String, vararg arguments: Pair<String, String?>): JSONObject =
        signedIn { token -> post(operation, json(*arguments), token) }

    /** Runs [action] in the current session. If that is not fresh enough, confirms it and runs [action] again. */
    private suspend fun <T> signedIn(action: suspend (token: String) -> T): T {
        val token = tokens.token ?: throw LatchkeyException.SignedOut()
        return try {
            action(token)
        } catch (refusal: LatchkeyException.Refused) {
            if (refusal.code != "fresh_check_required") throw refusal
            ceremony("confirm", json(), token, passkeys::get)
            action(token)
        }
    }

    private suspend fun post(operation: String, body: JSONObject, token: String?): JSONObject = try {
        server.post(operation, body, token)
    } catch (error: LatchkeyException.SignedOut) {
        token?.let(::forget)
        throw error
    }

    /** A late answer about an old session must not end a newer one. */
    private fun forget(token: String) {
        if (tokens.token != token) return
        tokens.token = null
        state.value = null
    }
}

/** Posts operations, and tries again when the server asks for a short wait. */
private class Server(baseUrl: String) {
    private class Answer(val status: Int, val body: String, val retryAfterSeconds: Long?)

    private val base: URI = URI(baseUrl.trim().trimEnd('/') + "/")

    init {
        require(base.scheme == "https" || (base.scheme == "http" && base.host in LOOPBACK)) {
            "Latchkey's URL must start with https://, or http://localhost."
        }
    }

    suspend fun post(operation: String, body: JSONObject, token: String?): JSONObject {
        repeat(RETRIES) {
            val answer = send(operation, body, token)
            val wait = answer.retryAfterSeconds?.takeIf { answer.status in BUSY && it <= LONGEST_WAIT_SECONDS }
            delay((wait ?: return read(answer)) * 1000)
        }
        return read(send(operation, body, token))
    }

    private fun read(answer: Answer): JSONObject {
        if (answer.status in BUSY) throw LatchkeyException.Unavailable(answer.retryAfterSeconds)
        try {
            val body = JSONObject(answer.body)
            if (answer.status == HttpURLConnection.HTTP_OK) return body
            val code = body.getString("code")
            if (code == "not_signed_in") throw LatchkeyException.SignedOut()
            throw LatchkeyException.Refused(answer.status, code, body.getString("error"))
        } catch (_: JSONException) {
            throw LatchkeyException.UnexpectedAnswer("HTTP ${answer.status}")
        }
    }

    private suspend fun send(operation: String, body: JSONObject, token: String?): Answer = coroutineScope {
        val connection = URI("$base?operation=$operation").toURL().openConnection() as HttpURLConnection
        // A failure is returned, so that the one which disconnecting causes cannot replace the cancellation.
        val outcome = async(Dispatchers.IO) { runCatching { exchange(connection, body, token) } }
        try {
            outcome.await().getOrThrow()
        } catch (cancellation: CancellationException) {
            connection.disconnect()
            throw cancellation
        } catch (error: IOException) {
            throw LatchkeyException.Offline(error)
        }
    }

    private fun exchange(connection: HttpURLConnection, body: JSONObject, token: String?): Answer = with(connection) {
        requestMethod = "POST"
        doOutput = true
        // A redirect would carry the token or a recovery code to another address.
        instanceFollowRedirects = false
        connectTimeout = TIMEOUT_MILLISECONDS
        readTimeout = TIMEOUT_MILLISECONDS
        setRequestProperty("Accept", "application/json")
        setRequestProperty("Content-Type", "application/json")
        token?.let { setRequestProperty("Authorization", "Bearer $it") }
        outputStream.use { it.write(body.toString().toByteArray()) }
        val stream = if (responseCode < HttpURLConnection.HTTP_BAD_REQUEST) inputStream else errorStream
        val text = stream?.use { it.readBytes().decodeToString() }.orEmpty()
        Answer(responseCode, text, getHeaderField("Retry-After")?.toLongOrNull())
    }

    private companion object {
        const val RETRIES: Int = 2
        const val LONGEST_WAIT_SECONDS: Long = 10
        const val TIMEOUT_MILLISECONDS: Int = 30_000
        val BUSY: Set<Int> = setOf(429, 502, 503, 504)
        val LOOPBACK: Set<String?> = setOf("localhost", "127.0.0.1", "[::1]")
    }
}

private inline fun <T> nullIfSignedOut(action: () -> T): T? = try {
    action()
} catch (_: LatchkeyException.SignedOut) {
    null
}

/** Links and invitations carry their secret as `#grant=…`. */
private fun secretOf(grant: String): String = grant.substringAfter("#grant=").substringBefore('&').trim()

private fun json(vararg members: Pair<String, String?>): JSONObject =
    JSONObject().apply { members.forEach { (name, value) -> putOpt(name, value) } }

private fun <T> JSONObject.read(decode: (JSONObject) -> T): T = try {
    decode(this)
} catch (_: JSONException) {
    throw LatchkeyException.UnexpectedAnswer("a member is missing")
}

private fun JSONObject.text(name: String): String? = if (isNull(name)) null else getString(name)

private fun JSONObject.objects(name: String): List<JSONObject> =
    getJSONArray(name).let { array -> List(array.length(), array::getJSONObject) }

private fun userOf(json: JSONObject): User = User(
    id = json.getString("userId"),
    username = json.text("username").orEmpty(),
    displayName = json.getString("displayName"),
    credo = json.getString("credo"),
    email = json.text("email").orEmpty(),
)

private fun passkeyOf(json: JSONObject): Passkey = Passkey(
    id = json.getString("id"),
    name = json.text("name").orEmpty(),
    createdAt = json.getString("createdAt"),
    lastUsedAt = json.text("lastUsedAt"),
    current = json.getBoolean("current"),
)

private fun sessionOf(json: JSONObject): Session =
    Session(json.getString("id"), json.getBoolean("current"), json.getString("lastSeenAt"), json.text("userAgent"))
