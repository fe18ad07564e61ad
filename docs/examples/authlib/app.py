"""A public app that signs in through Latchkey with Authlib and PKCE.

Set ISSUER and CLIENT_ID to what `latchkey apps add` printed, then: flask run
"""

import os
import secrets
from typing import Any
from urllib.parse import urlencode

from authlib.integrations.flask_client import OAuth, OAuthError
from flask import Flask, redirect, session, url_for
from markupsafe import escape
from werkzeug.wrappers import Response

app: Flask = Flask(__name__)
app.secret_key = secrets.token_bytes(32)

latchkey: Any = OAuth(app).register(
    "latchkey",
    client_id=os.environ["CLIENT_ID"],
    server_metadata_url=os.environ["ISSUER"] + "/.well-known/openid-configuration",
    client_kwargs={
        "scope": "openid profile email groups",
        "code_challenge_method": "S256",
        "token_endpoint_auth_method": "none",
    },
)


@app.route("/")
def home() -> str:
    if "token" not in session:
        return '<a href="/sign-in">Sign in with Latchkey</a>'
    # Asking on each page is what lets this app notice a revocation at once.
    endpoint = latchkey.load_server_metadata()["userinfo_endpoint"]
    answer = latchkey.get(endpoint, token=session["token"])
    if answer.status_code != 200:
        session.clear()
        return 'Your sign-in has ended. <a href="/sign-in">Sign in with Latchkey</a>'
    person = answer.json()
    facts = [person[claim] for claim in ("name", "email") if claim in person] + person["groups"]
    return f'Hello, {escape(", ".join(facts))}. <a href="/sign-out">Sign out</a>'


@app.route("/sign-in")
def sign_in() -> Response:
    response: Response = latchkey.authorize_redirect(url_for("callback", _external=True))
    return response


@app.route("/callback")
def callback() -> Response | str:
    try:
        token = latchkey.authorize_access_token()
    except OAuthError as error:
        return f"Not signed in: {escape(error.error)}"
    # A desktop app would keep these in the system's key store.
    session["token"] = {name: token[name] for name in ("access_token", "token_type", "id_token")}
    return redirect("/")


@app.route("/sign-out")
def sign_out() -> Response:
    query = {
        "id_token_hint": session.pop("token", {}).get("id_token", ""),
        "client_id": latchkey.client_id,
        "post_logout_redirect_uri": url_for("home", _external=True),
    }
    return redirect(latchkey.load_server_metadata()["end_session_endpoint"] + "?" + urlencode(query))
