import Harness
import LatchkeyWire
import Settings
import SoftwareAuthenticator
import Testing

struct PHPClientTests {
    /// What may stand at the client's URL in place of a working Latchkey.
    private static let impostors: [String: String] = [
        "html": "200 '<html>'", "empty": "200 '{}'", "cut": #"200 '{"externalId":"17","passkeyId":"a'"#,
        "busy": #"503 '{"error":"Busy.","code":"overloaded"}'"#,
        "limited": #"429 '{"error":"Slow down.","code":"rate_limited"}'"#,
        "older": #"400 '{"error":"No such operation.","code":"unknown_operation"}'"#, "missing": "404",
        "moved": "307 /?operation=redeem",
    ]

    private let site: Stack
    private let backend: App

    init() throws {
        site = try Stack(locations: Self.impostors.map { "location /\($0)/ { return \($1); }\n" }.joined())
        backend = try site.backend()
    }

    /// Runs PHP in a session whose nonce is `n`. `outcome` gives what a function returns, or the class that it throws.
    private func php(_ expression: String, _ arguments: String...) throws -> JSON {
        let script = """
            <?php declare(strict_types=1);
            require "\(Programs.checkout)/Sources/Clients/PHP/Client.php";
            function outcome(callable $call): mixed {
                try { return $call(); }
                catch (Latchkey\\Refused $error) { return "Refused $error->reason"; }
                catch (Exception $error) { return str_contains("$error", "\(backend.token ?? "")") ? "leak" : $error::class; }
            }
            session_start(["save_path" => "\(site.folder.path)"]);
            $_SESSION["latchkey_nonce"] = "n";
            [$url, $key] = ["http://127.0.0.1:\(site.port)", "\(backend.token ?? "")"];
            $client = new Latchkey\\Client($url, "$key\\n", timeout: 60);
            echo json_encode(\(expression));
            """
        let command = ["php", "-d", "display_errors=1", try site.folder.write("test.php", script)] + arguments
        return try JSON(parsing: Array(try Programs.run(command).checked().utf8))
    }

    private func ticket(by passkey: Passkey, context: String) throws -> String {
        try #require(try App(site, .token).ticket(by: passkey, context: context)["ticket"]?.string)
    }

    @Test func worksWithAFrameworksSessionAndAPrivateNetwork() throws {
        let ticket = try ticket(by: try backend.enroll("17"), context: "sign-in kept")
        let outcomes = try php(
            """
            [
                session_destroy(),
                (new Latchkey\\Client($url, $key, nonces: $store = new class implements Latchkey\\NonceStore {
                    public ?string $nonce = "kept";
                    public function get(): ?string { return $this->nonce; }
                    public function set(string $nonce): void { $this->nonce = $nonce; }
                    public function renew(): void { $this->nonce = null; }
                }))->signIn($argv[1])->externalId,
                $store->nonce,
                outcome(fn () => new Latchkey\\Client("http://latchkey:8080", $key)),
                (new Latchkey\\Client("http://latchkey:8080", $key, allowPlainHttp: true))::class,
            ]
            """, ticket)
        #expect(outcomes.text == #"[true,"17",null,"InvalidArgumentException","Latchkey\\Client"]"#)
    }

    @Test func tellsSuccessRefusalAndOutageApart() throws {
        let passkey = try backend.enroll("17")
        let (mine, strangers) = (
            try ticket(by: passkey, context: "sign-in n"),
            try ticket(by: try App(site).signUp("mallory"), context: "sign-in n")
        )
        let outages = try php(
            """
            array_map(fn ($broken) => outcome(fn () => $broken->signIn($argv[1])), [
                ...array_map(fn ($path) => new Latchkey\\Client("$url/$path", $key), \(Array(Self.impostors.keys).json.text)),
                new Latchkey\\Client($url, "lk_wrong"),
                new Latchkey\\Client("http://127.0.0.1:\(try freePort())", $key),
                new Latchkey\\Client(
                    "http://" . stream_socket_get_name($silent = stream_socket_server("tcp://127.0.0.1:0"), false), $key, 0.1),
            ])
            """, mine)
        #expect(outages == Array(repeating: #"Latchkey\Unavailable"#, count: Self.impostors.count + 3).json)

        let verdicts = try php(
            """
            [
                outcome(fn () => $client->signIn($argv[2])), outcome(fn () => $client->signIn("\\xff")),
                outcome(fn () => $client->enroll(18, "mallory")), outcome(fn () => $client->approve($argv[1], "", "a")),
                outcome(fn () => new Latchkey\\Client("http://example.test/", $key)),
                str_contains(print_r($client, true), $key), is_string($id = session_id()),
                $client->signIn($argv[1])->externalId, session_id() !== $id, $client->signInContext() !== "sign-in n",
                outcome(fn () => $client->signIn($argv[1])), strlen($client->enroll(17, conditional: true)),
            ]
            """, mine, strangers)
        let expected = """
            ["Refused not_managed","Refused invalid_argument","Refused username_taken","Refused invalid_argument",\
            "InvalidArgumentException",false,true,"17",true,true,"Refused invalid_ticket",43]
            """
        #expect(verdicts.text == expected)

        for action in ["pay 25 € to Zoë", "two\nlines", String(repeating: "x", count: 2000)] {
            let context = try #require(try php("$client->approvalContext($argv[1])", action).string)
            let approval = try php(
                """
                [outcome(fn () => $client->approve($argv[1], 17, "$argv[2].")), $client->approve($argv[1], 17, $argv[2])]
                """, try ticket(by: passkey, context: context), action
            ).array
            #expect(approval?.first?.string == "Refused wrong_context")
            #expect(approval?.last?["passkeyId"]?.string == passkey.base64URLID)
        }
    }
}
