"""Signs up and in with the client that openapi-python-client has made, changing none of its defaults.

usage: generated_client.py URL ORIGIN    with the package `generated` on the path
"""

import base64
import hashlib
import json
import os
import sys

import cbor2
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from generated import AuthenticatedClient, Client, models
from generated.api.own_account import read_user
from generated.api.signing_in import create_user, login

url, origin = sys.argv[1:]
client, key, credential_id = Client(url), Ed25519PrivateKey.generate(), os.urandom(16)
rp_id_hash = hashlib.sha256(b"localhost").digest()


def client_data(kind, begun):
    return json.dumps({"type": kind, "challenge": begun.public_key.challenge, "origin": origin}).encode()


def credential(**response):
    def text(value):
        return base64.urlsafe_b64encode(value).decode().rstrip("=")

    members = {name: text(value) for name, value in response.items()}
    return {"id": text(credential_id), "rawId": text(credential_id), "type": "public-key", "response": members}


begun = create_user.sync(client=client, body=models.BeginSignUp.from_dict({"username": "gen", "session": "token"}))
public_key = cbor2.dumps({1: 1, 3: -8, -1: 6, -2: key.public_key().public_bytes_raw()})
data = rp_id_hash + b"\x45" + bytes(20) + b"\x00\x10" + credential_id + public_key
attestation = cbor2.dumps({"fmt": "none", "attStmt": {}, "authData": data})
made = credential(clientDataJSON=client_data("webauthn.create", begun), attestationObject=attestation)
account = create_user.sync(client=client, body=models.FinishSignUp.from_dict(made))
assert isinstance(account, models.SignedIn), account

begun = login.sync(client=client, body=models.BeginSignIn.from_dict({"session": "token"}))
data, signed = rp_id_hash + b"\x05" + bytes(4), client_data("webauthn.get", begun)
signature = key.sign(data + hashlib.sha256(signed).digest())
used = credential(clientDataJSON=signed, authenticatorData=data, signature=signature)
session = login.sync(client=client, body=models.FinishSignIn.from_dict(used))
assert isinstance(session, models.SignedIn), session

profile = read_user.sync(client=AuthenticatedClient(url, session.bearer_token), body=models.ReadUserBody())
assert (profile.user_id, profile.username) == (account.user_id, "gen"), profile
print("A generated client signs in.")
