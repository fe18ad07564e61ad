// KotlinTests.swift starts a server and runs one story: URL ORIGIN STORY [ARGUMENT].
package latchkey

import kotlinx.coroutines.CancellationException
import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.async
import kotlinx.coroutines.coroutineScope
import kotlinx.coroutines.delay
import kotlinx.coroutines.runBlocking
import java.net.InetAddress
import java.net.ServerSocket
import kotlin.test.assertEquals
import kotlin.test.assertFailsWith
import kotlin.test.assertIs
import kotlin.test.assertNotNull
import kotlin.test.assertNull
import kotlin.test.assertTrue
import kotlin.time.Duration.Companion.seconds
import kotlin.time.measureTime

class MemoryTokens(override var token: String? = null) : TokenStore

class Stories(private val url: String, private val origin: String) {
    private val passkeys = SoftwarePasskeys(origin)
    private val tokens = MemoryTokens()
    private val phone = Latchkey(url, passkeys, tokens)

    private fun newDevice(address: String = url) = Latchkey(address, SoftwarePasskeys(origin), MemoryTokens())

    private suspend fun refusal(action: suspend () -> Unit) =
        assertFailsWith<LatchkeyException.Refused> { action() }.code

    suspend fun account() {
        val name = "a+b&c=100% 🔑"
        val user = phone.signUp(name)
        assertEquals(name, user.username)
        assertEquals("username_taken", refusal { newDevice().signUp(name) })
        assertEquals("%2B $name", phone.updateUser(credo = "%2B $name").credo)
        phone.signOut()
        assertNull(phone.currentUser())
        assertFailsWith<LatchkeyException.Cancelled> { newDevice().signIn() }
        assertEquals(user.id, phone.signIn().id)
        assertEquals(user.id, Latchkey(url.trimEnd('/'), passkeys, tokens).currentUser()?.id)

        val first = passkeys.ids
        assertFailsWith<LatchkeyException.AlreadyRegistered> { phone.addPasskey() }
        assertEquals(first, passkeys.ids)
        val added = phone.addPasskey("Key", using = SoftwarePasskeys(origin))
        assertEquals(name, phone.renamePasskey(added.id, name).name)
        phone.deletePasskey(added.id)
        assertEquals(first, phone.listPasskeys().map { it.id })

        val link = phone.createLink()
        assertEquals(name, newDevice().readGrant(link).username)
        val tablet = newDevice().apply { recover(link) }
        phone.revokeSession(phone.listSessions().single { !it.current }.id)
        assertFailsWith<LatchkeyException.SignedOut> { tablet.listPasskeys() }
        assertNull(tablet.user.value)

        val replacement = newDevice()
        assertEquals(user.id, replacement.recover(" ${phone.createRecoveryCodes().first()}\n").id)
        assertNull(phone.currentUser())
        assertNull(tokens.token)
        replacement.deleteAccount()
        assertNull(replacement.user.value)
        assertEquals(404, assertFailsWith<LatchkeyException.Refused> { phone.signIn() }.status)
    }

    /** On this server a session is fresh for five seconds. */
    suspend fun staleSession() {
        phone.signUp("stale")
        val leaver = newDevice().apply { signUp("leaver") }
        delay(6.seconds)
        leaver.deleteAccount()
        assertEquals(10, phone.createRecoveryCodes().size)
        assertEquals(1, passkeys.prompts)
    }

    suspend fun restoreKey() {
        val restoreKeys = SoftwarePasskeys(origin, verifiesUser = false)
        val user = phone.signUp("restored")
        phone.addPasskey("Android restore key", using = restoreKeys)
        assertEquals(user.id, newDevice().signIn(using = restoreKeys).id)
    }

    suspend fun refusedRestoreKey() {
        phone.signUp("not restored")
        val restoreKeys = SoftwarePasskeys(origin, verifiesUser = false)
        assertEquals("user_not_verified", refusal { phone.addPasskey(using = restoreKeys) })
    }

    suspend fun backend(grant: String) {
        val shop = Latchkey(url, SoftwarePasskeys("https://shop.test"), tokens, app = "shop")
        shop.enroll(grant)
        assertNull(tokens.token)
        println(shop.ticket("pay 5 € + tip"))
    }

    /** The pool is stopped. */
    suspend fun outage() {
        tokens.token = "kept"
        val waited = measureTime {
            assertEquals(1, assertFailsWith<LatchkeyException.Unavailable> { phone.currentUser() }.retryAfterSeconds)
        }
        assertTrue(waited >= 2.seconds)
        assertNotNull(tokens.token)
        assertFailsWith<LatchkeyException.UnexpectedAnswer> { newDevice(url + "moved").signIn() }
        assertFailsWith<IllegalArgumentException> { newDevice("http://example.test/") }
    }

    suspend fun silentServer() = coroutineScope {
        val listener = ServerSocket(0, 1, InetAddress.getByName("127.0.0.1"))
        val device = newDevice("http://127.0.0.1:${listener.localPort}/")
        val attempt = async(Dispatchers.Default) { device.signIn() }
        listener.accept().use { connection ->
            connection.getInputStream().read()
            attempt.cancel()
            assertFailsWith<CancellationException> { attempt.await() }
            // This returns only because the client has hung up.
            connection.getInputStream().readBytes()
        }
        val dropped = async(Dispatchers.Default) { runCatching { device.signIn() } }
        listener.use { it.accept() }.close()
        assertIs<LatchkeyException.Offline>(dropped.await().exceptionOrNull())
    }
}

fun main(arguments: Array<String>) = runBlocking {
    val stories = Stories(url = arguments[0], origin = arguments[1])
    when (val story = arguments[2]) {
        "account" -> stories.account()
        "stale-session" -> stories.staleSession()
        "restore-key" -> stories.restoreKey()
        "refused-restore-key" -> stories.refusedRestoreKey()
        "backend" -> stories.backend(grant = arguments[3])
        "outage" -> stories.outage()
        "silent-server" -> stories.silentServer()
        else -> error("There is no story named $story.")
    }
    Unit
}
