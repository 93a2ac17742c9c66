"""Signing in: over time, over TLS, and through a proxy."""

import http.server
import ssl
import threading
from contextlib import contextmanager

import httpx
import pytest
import trustme
from fastapi.testclient import TestClient

from headworks.web.app import create_app
from headworks.web.signing import Sessions
from headworks.web.throttle import Throttle
from headworks.workspace import Workspace

PASSWORD = "correct horse"


@pytest.fixture
def store(tmp_path):
    with Workspace(path := tmp_path / "store.db") as workspace:
        for name in ("甲", "乙"):
            workspace.accounts().add(name, PASSWORD, "editor")
    return path


def sign_in(client, name, password=PASSWORD, **headers):
    return client.post("/sign-in", data={"name": name, "password": password}, headers=headers)


@contextmanager
def proxy_to(client):
    """A reverse proxy at another address of loopback. The header X-Who stands for its own client's address."""
    transport = httpx.HTTPTransport(local_address="127.0.0.2")
    onward = httpx.Client(base_url=client.base_url, transport=transport, timeout=120, trust_env=False)

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_POST(self):
            headers = dict(self.headers) | {"X-Forwarded-For": f"203.0.113.9, {self.headers['X-Who']}"}
            answer = onward.post(
                self.path, headers=headers, content=self.rfile.read(int(self.headers["Content-Length"]))
            )
            self.send_response_only(answer.status_code)
            self.send_header("Set-Cookie", answer.headers.get("set-cookie", ""))
            self.end_headers()

    with onward, http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        with httpx.Client(base_url=f"http://127.0.0.1:{server.server_port}", timeout=120, trust_env=False) as through:
            yield through
        server.shutdown()


def test_a_session_ends_after_twelve_hours_and_a_lockout_after_five_minutes(store):
    app, now = create_app(store), [0]
    app.state.sessions, app.state.throttle = Sessions(lambda: now[0]), Throttle(lambda: now[0])
    with TestClient(app, "http://localhost", follow_redirects=False) as client:
        assert [sign_in(client, "甲", "guess").status_code for _ in range(10)] == [401] * 10
        statuses = []
        for now[0] in (299, 301):
            statuses.append(sign_in(client, "甲").status_code)
        for now[0] in (12 * 3600, 12 * 3600 + 302):
            statuses.append(client.get("/api/documents").status_code)
        assert statuses == [429, 303, 200, 401]
        assert client.post("/sign-out").headers["location"] == "/sign-in"


def test_an_address_that_tries_name_after_name_is_slowed_and_still_lets_a_colleague_in():
    throttle = Throttle()
    assert all(throttle.may_try("proxy", f"name {n}") for n in range(30))
    assert [throttle.may_try("proxy", "甲") for _ in range(3)] == [True, True, False]
    assert [throttle.may_try("elsewhere", "甲") for _ in range(3)] == [True] * 3


def test_a_forwarded_address_is_not_believed_and_a_proxy_s_users_do_not_lock_one_another_out(serving, store):
    with serving(store) as client, proxy_to(client) as through:
        direct = [sign_in(client, "甲", "guess", **{"X-Forwarded-For": f"192.0.2.{n}"}) for n in range(11)]
        proxied = [sign_in(through, "甲", "guess", **{"X-Who": f"192.0.2.{n}"}) for n in range(11)]
        origin = str(through.base_url).replace("http:", "https:")
        colleague = sign_in(through, "乙", **{"X-Who": "192.0.2.99", "Origin": origin})
    assert (direct[-1].status_code, proxied[-1].status_code, colleague.status_code) == (429, 429, 303)
    assert "Secure" in colleague.headers["set-cookie"]


def test_a_proxy_that_is_named_is_believed_so_a_guesser_locks_out_only_their_own_address(serving, store):
    with serving(store, "--proxy", "127.0.0.2") as client, proxy_to(client) as through:
        guesses = [sign_in(through, "甲", "guess", **{"X-Who": "192.0.2.1"}).status_code for _ in range(11)]
        assert (guesses[-1], sign_in(through, "甲", **{"X-Who": "192.0.2.2"}).status_code) == (429, 303)


def test_with_a_certificate_it_speaks_only_tls_and_its_cookie_says_so(serving, store, tmp_path):
    authority, trusting = trustme.CA(), ssl.create_default_context()
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(tmp_path / "server.pem")
    authority.configure_trust(trusting)
    with serving(store, "--certificate", tmp_path / "server.pem", verify=trusting) as client:
        assert "Secure" in sign_in(client, "甲").headers["set-cookie"]
        assert (client.base_url.scheme, client.get("/api/documents").status_code) == ("https", 200)
        with pytest.raises(httpx.TransportError):
            client.get(client.base_url.copy_with(scheme="http"))


def test_a_new_password_or_token_keeps_the_role_unless_another_is_given(store, headworks):
    def role_after(*options):
        headworks("--store", store, "accounts", "token", "乙", *options)
        return {
            own["name"]: own["role"]
            for own in headworks("--store", store, "accounts", "list", "--json").json["accounts"]
        }

    with Workspace(store) as workspace:
        workspace.accounts().add("甲", "another horse")
    assert (role_after(), role_after("--role", "reader")["乙"]) == ({"甲": "editor", "乙": "editor"}, "reader")
