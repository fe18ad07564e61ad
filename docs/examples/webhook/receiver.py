"""Receives Latchkey's webhooks on 127.0.0.1, and raises an alarm at each sign-in from a new browser."""

import base64
import hmac
import json
import os
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

KEY: bytes = base64.b64decode(os.environ["WEBHOOK_SECRET"].removeprefix("whsec_"))


def is_genuine(message_id: str, timestamp: str, signatures: str, body: bytes) -> bool:
    """Checks the signature, and that the message is no more than five minutes old."""
    signed = f"{message_id}.{timestamp}.".encode() + body
    expected = b"v1," + base64.b64encode(hmac.digest(KEY, signed, "sha256"))
    is_signed = any(hmac.compare_digest(expected, each) for each in signatures.encode().split())
    return is_signed and abs(time.time() - int(timestamp)) <= 300


class Receiver(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        length = self.headers.get("Content-Length", "")
        body = self.rfile.read(min(int(length), 65536)) if length.isdecimal() else b""
        message_id, timestamp, signatures = (
            self.headers.get(f"webhook-{name}", "") for name in ("id", "timestamp", "signature")
        )
        genuine = is_genuine(message_id, timestamp, signatures, body)
        event = json.loads(body)["data"] if genuine else {}
        if event.get("newBrowser"):
            # Send your mail or chat message here. The name is the user's own text, so it is quoted.
            print(f"ALARM: {event['username']!r} signed in with a new browser, from {event['address']}", flush=True)
        self.send_response(204 if genuine else 401)
        self.end_headers()


ThreadingHTTPServer(("127.0.0.1", int(os.environ.get("PORT", "9000"))), Receiver).serve_forever()
