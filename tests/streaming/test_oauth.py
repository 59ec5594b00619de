"""Tokens and their sources, without a broker. test_security.py has the broker's part."""

import asyncio
import base64
import time
from types import SimpleNamespace

import pytest

from stream_app import ReadgateError
from stream_app.streaming.kafka import oauth
from stream_app.streaming.kafka.connection import Connection
from stream_app.streaming.kafka.oauth import OAuth, TokenError
from tests.streaming.servers import TokenEndpoint, serving

SECRET = "horse+battery:staple/é"
MADE_UP_AWS = {
    "AWS_ACCESS_KEY_ID": "AKIAMADEUP",
    "AWS_SECRET_ACCESS_KEY": "made-up-secret",
    "AWS_EC2_METADATA_DISABLED": "true",
}


@pytest.fixture
def endpoint():
    with serving(TokenEndpoint(SECRET, 100)) as endpoint:
        yield endpoint


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=time.time(), time=lambda: clock.now)
    monkeypatch.setattr(oauth, "time", clock)
    return clock


def token(tokens):
    return asyncio.run(tokens.token())


def test_a_token_is_shared_and_renewed_before_it_expires(endpoint, clock):
    tokens = OAuth(endpoint.url, "read write", "kafka").tokens("filter", SECRET, None)
    assert [token(tokens), token(tokens)] == endpoint.issued * 2
    assert endpoint.fields == {
        "grant_type": "client_credentials",
        "scope": "read write",
        "audience": "kafka",
    }
    clock.now += 80
    assert token(tokens) == endpoint.issued[1]
    with pytest.raises(TokenError, match=r"rejected the token \(invalid_token\)"):
        tokens.check_challenge(b'{"status": "invalid_token"}')
    clock.now += 3
    assert token(tokens) == endpoint.issued[2]


def test_an_outage_is_bridged_while_the_token_holds(endpoint, clock):
    tokens = OAuth(endpoint.url).tokens("filter", SECRET, None)
    first = token(tokens)
    endpoint.failure = (503, b"")
    clock.now += 80
    assert token(tokens) == first
    clock.now += 30
    for _ in range(10):
        with pytest.raises(TokenError, match="answered 503"):
            token(tokens)
    assert endpoint.requests == 3
    endpoint.failure = None
    clock.now += 3
    assert token(tokens) == endpoint.issued[1]


@pytest.mark.parametrize(
    ("failure", "complaint"),
    [
        (None, r"answered 401 \(invalid_client\)$"),
        ("hang up", "cannot be reached"),
        ((200, b"<h1>Sign in</h1>"), "without an access_token"),
        ((200, {"id_token": "hunter2"}), "without an access_token"),
        ((200, {"access_token": "hunter2\x01"}), "a token and nothing else"),
    ],
)
def test_a_failure_is_named_without_secrets(endpoint, failure, complaint):
    endpoint.failure = failure
    with pytest.raises(TokenError, match=complaint) as caught:
        token(OAuth(endpoint.url).tokens("filter", "hunter2", None))
    assert "hunter2" not in str(caught.value)


def test_a_token_file_is_read_again(tmp_path):
    file = tmp_path / "token"
    tokens = OAuth(token_file=file).tokens(None, None, None)
    for encoding in ("utf-8", "utf-8-sig", "utf-16"):
        file.write_text(f"{encoding}\r\n", encoding)
        assert token(tokens) == encoding


def test_a_token_for_msk_is_a_signed_request(monkeypatch):
    pytest.importorskip("aws_msk_iam_sasl_signer")
    for name, value in MADE_UP_AWS.items():
        monkeypatch.setenv(name, value)
    signed = token(OAuth(msk_region="eu-west-1").tokens(None, None, None))
    url = base64.urlsafe_b64decode(signed + "==").decode()
    assert "Action=kafka-cluster%3AConnect" in url
    assert "AKIAMADEUP" in url
    assert "eu-west-1" in url


@pytest.mark.parametrize(
    ("settings", "complaint"),
    [
        ({}, "needs one of"),
        ({"oauth": OAuth("http://127.0.0.1", msk_region="eu-west-1")}, "needs one of"),
        ({"oauth": OAuth("http://127.0.0.1")}, "needs the client's id"),
        ({"oauth": OAuth("127.0.0.1/token")}, "takes an http"),
        ({"oauth": OAuth("http://a:b@127.0.0.1")}, "without credentials"),
        ({"oauth": OAuth(msk_region="eu-west-1", extension=("pool",))}, "KEY=VALUE"),
        ({"oauth": OAuth(msk_region="eu-west-1"), "sasl_mechanism": "PLAIN"}, "OAUTHBEARER"),
        ({"oauth": OAuth(msk_region="eu-west-1"), "security_protocol": "SSL"}, "SASL_SSL"),
    ],
)
def test_a_wrong_setting_is_explained(settings, complaint):
    with pytest.raises(ReadgateError, match=complaint):
        Connection(**{"security_protocol": "SASL_SSL", "sasl_mechanism": "OAUTHBEARER"} | settings)
