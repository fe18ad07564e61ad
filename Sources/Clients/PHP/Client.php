<?php

/**
 * Latchkey's client for a PHP site that has its own users and sessions. It needs PHP 8.1 and nothing else.
 *
 * Every method that asks the server either returns, throws Refused, or throws Unavailable.
 */

declare(strict_types=1);

namespace Latchkey;

use DateTimeImmutable;
use InvalidArgumentException;
use LogicException;
use RuntimeException;
use SensitiveParameter;

/** Latchkey looked at the request and said no. The message is safe to show, as text. */
final class Refused extends RuntimeException
{
    /** @param string $reason A stable code, such as `invalid_ticket` or `username_taken`. */
    public function __construct(public readonly string $reason, string $message)
    {
        parent::__construct($message);
    }
}

/** Latchkey gave no verdict: it is down, slow or overloaded, or the URL or key is wrong. The message is for the log. */
final class Unavailable extends RuntimeException
{
}

/** One of the site's own users, who has just used a passkey. */
final class Identity
{
    /**
     * @param string $externalId The id that the site gave to enroll().
     * @param string $passkeyId The passkey's credential id.
     * @param bool $userVerified Whether the authenticator checked a PIN or biometrics.
     */
    public function __construct(
        public readonly string $externalId,
        public readonly string $passkeyId,
        public readonly bool $userVerified,
        public readonly DateTimeImmutable $at,
    ) {
    }
}

/** Where one visitor's nonce is kept between requests. It must be in the site's session, out of the visitor's reach. */
interface NonceStore
{
    public function get(): ?string;

    public function set(string $nonce): void;

    /** Called at a sign-in. It forgets the nonce, and gives the session a new id. */
    public function renew(): void;
}

/** Keeps the nonce in $_SESSION. */
final class SessionNonceStore implements NonceStore
{
    private const KEY = 'latchkey_nonce';

    public function get(): ?string
    {
        if (session_status() !== PHP_SESSION_ACTIVE) {
            throw new LogicException('Call session_start() first, or give the client a NonceStore.');
        }
        return $_SESSION[self::KEY] ?? null;
    }

    public function set(string $nonce): void
    {
        $_SESSION[self::KEY] = $nonce;
    }

    public function renew(): void
    {
        unset($_SESSION[self::KEY]);
        if (!session_regenerate_id(true)) {
            throw new LogicException('PHP could not give the session a new id.');
        }
    }
}

final class Client
{
    private const CONTEXT_BYTES = 1024;
    private const ANSWER_BYTES = 4 << 20;
    /** These come with status 400 or 404, but mean that the request never reached its operation. */
    private const NOT_VERDICTS = ['bad_request', 'missing_operation', 'not_found', 'unknown_operation'];

    private readonly string $url;
    private readonly string $key;

    /**
     * @param string $url Latchkey's address, such as `https://login.example.com/`.
     * @param string $key From `latchkey keys add NAME --role backend --app SITE`.
     * @param float $timeout The seconds to wait for the connection, and for each read.
     * @param bool $allowPlainHttp Only for a private network, since plain HTTP shows the key to whoever is on it.
     */
    public function __construct(
        string $url,
        #[SensitiveParameter] string $key,
        private readonly float $timeout = 5.0,
        private readonly NonceStore $nonces = new SessionNonceStore(),
        bool $allowPlainHttp = false,
    ) {
        $this->url = rtrim(trim($url), '/') . '/';
        $this->key = trim($key);
        $plainHosts = $allowPlainHttp ? '[^/?#@]+' : '(localhost|127\.0\.0\.1|\[::1])(:\d+)?';
        if (!preg_match("~^(https://[^/?#@]+|http://$plainHosts)/[^?#]*$~", $this->url)) {
            throw new InvalidArgumentException('The URL must be https://HOST/PATH, unless allowPlainHttp is true.');
        }
        if (!preg_match('/^lk_[\w-]+$/', $this->key)) {
            throw new InvalidArgumentException('The key must be the lk_… that `latchkey keys add` printed.');
        }
        if ($timeout <= 0) {
            throw new InvalidArgumentException('The timeout must be more than 0 seconds.');
        }
    }

    /**
     * Returns a grant with which the browser can add one passkey for this user, within five minutes.
     *
     * A passkey outlasts a change of password, so call this only for someone who has just proved who they are.
     * A name that is null stays as it is.
     *
     * @param bool $conditional Whether the passkey may be made with no prompt, as an automatic upgrade.
     */
    public function enroll(
        int|string $userId,
        ?string $username = null,
        ?string $displayName = null,
        ?string $email = null,
        bool $conditional = false,
    ): string {
        $names = ['username' => $username, 'displayName' => $displayName, 'email' => $email];
        $answer = $this->call('enroll', ['externalId' => (string) $userId, 'conditional' => $conditional] + $names);
        return self::text($answer, 'grant');
    }

    /** The context to put in the sign-in page. A ticket made with it works in this PHP session only. */
    public function signInContext(): string
    {
        return 'sign-in ' . $this->nonce();
    }

    /**
     * Redeems a ticket that was made with signInContext(), and gives the PHP session a new id.
     *
     * It is then for the site to look up `externalId`, refuse a banned user, and note the user in $_SESSION.
     */
    public function signIn(#[SensitiveParameter] string $ticket): Identity
    {
        if ($this->nonces instanceof SessionNonceStore && headers_sent()) {
            throw new LogicException('Call signIn() before any output, because it sets the session cookie.');
        }
        $identity = $this->redeem($ticket, ['context' => $this->signInContext()]);
        // Someone who planted this session knows its id and its nonce, so neither may outlive the sign-in.
        $this->nonces->renew();
        return $identity;
    }

    /**
     * The context to put in a page that asks for approval. The authenticator does not show the action: the page must.
     *
     * @param string $action Everything that must not change, such as `pay 25.00 EUR to account 1234 for order 17`.
     */
    public function approvalContext(string $action): string
    {
        $context = 'approve ' . $this->nonce() . ' ' . $action;
        // A form changes line breaks and a page cannot hold every byte, so only plain text is passed as it is.
        $isPlain = strlen($context) <= self::CONTEXT_BYTES && preg_match('/^\P{C}*$/uD', $action);
        return $isPlain ? $context : 'approve-hashed ' . $this->nonce() . ' ' . hash('sha256', $action);
    }

    /** Redeems a ticket that this user's own passkey made, in this PHP session, with approvalContext($action). */
    public function approve(#[SensitiveParameter] string $ticket, int|string $userId, string $action): Identity
    {
        return $this->redeem($ticket, ['context' => $this->approvalContext($action), 'externalId' => (string) $userId]);
    }

    /**
     * Runs any operation that the key allows, such as `adminDeleteUser`. It is sent once, and never again by itself.
     *
     * @param array<string, mixed> $arguments
     * @return array<mixed>
     */
    public function call(string $operation, #[SensitiveParameter] array $arguments = []): array
    {
        $body = json_encode((object) $arguments);
        if ($body === false) {
            throw new Refused('invalid_argument', 'An argument cannot be sent: ' . json_last_error_msg() . '.');
        }
        [$status, $text] = $this->post($operation, $body);
        $answer = json_decode($text, true);
        if (!is_array($answer)) {
            throw new Unavailable("$this->url answered $operation with status $status, and not with JSON.");
        }
        if ($status === 200) {
            return $answer;
        }
        [$code, $message] = [self::text($answer, 'code'), self::text($answer, 'error')];
        if (in_array($status, [400, 404, 409, 413], true) && !in_array($code, self::NOT_VERDICTS, true)) {
            throw new Refused($code, $message);
        }
        throw new Unavailable("$this->url answered $operation with $status $code: $message");
    }

    /**
     * Keeps the key out of var_dump() and print_r().
     *
     * @return array<string, string>
     */
    public function __debugInfo(): array
    {
        return ['url' => $this->url];
    }

    /** @param array<string, string> $expected */
    private function redeem(#[SensitiveParameter] string $ticket, #[SensitiveParameter] array $expected): Identity
    {
        $answer = $this->call('redeem', ['ticket' => $ticket] + $expected);
        $passkeyId = self::text($answer, 'passkeyId');
        if (!isset($answer['externalId'])) {
            throw new Refused('not_managed', 'That passkey does not belong to a user of this site.');
        }
        $at = DateTimeImmutable::createFromFormat(DATE_ATOM, self::text($answer, 'at'))
            ?: throw new Unavailable('The answer has no valid time.');
        return new Identity(self::text($answer, 'externalId'), $passkeyId, !empty($answer['userVerified']), $at);
    }

    /** @return array{int, string} The status and the body. */
    private function post(string $operation, #[SensitiveParameter] string $body): array
    {
        $options = stream_context_create(['http' => [
            'method' => 'POST',
            'header' => ["Authorization: Bearer $this->key", 'Content-Type: application/json'],
            'content' => $body,
            'user_agent' => 'Latchkey PHP client',
            'timeout' => $this->timeout,
            'ignore_errors' => true,
            // A redirect would take the key to another address.
            'follow_location' => 0,
        ]]);
        // PHP reports a failed connection as a warning, which the site's own handler must not turn into anything else.
        set_error_handler(static fn (int $level, string $cause): bool => throw new Unavailable($cause));
        try {
            $stream = fopen($this->url . '?operation=' . rawurlencode($operation), 'r', false, $options)
                ?: throw new Unavailable("$this->url could not be reached.");
            $statusLine = stream_get_meta_data($stream)['wrapper_data'][0] ?? '';
            $text = (string) stream_get_contents($stream, self::ANSWER_BYTES);
            return [(int) substr($statusLine, strlen('HTTP/1.1 '), 3), $text];
        } finally {
            restore_error_handler();
        }
    }

    /** A random value that ties tickets to this PHP session, so that nobody can plant one in another's browser. */
    private function nonce(): string
    {
        $nonce = $this->nonces->get();
        if ($nonce === null || $nonce === '') {
            $nonce = bin2hex(random_bytes(16));
            $this->nonces->set($nonce);
        }
        return $nonce;
    }

    /** @param array<mixed> $answer */
    private static function text(array $answer, string $name): string
    {
        $value = $answer[$name] ?? null;
        return is_string($value) ? $value : throw new Unavailable("The answer has no $name, so it is not Latchkey's.");
    }
}
