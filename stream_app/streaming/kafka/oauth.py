"""Tokens for SASL OAUTHBEARER: from a token endpoint, from a file, or signed for Amazon MSK.

aiokafka asks for one on each new connection. A broker closes a connection whose token has
expired, and the client then opens another, as after any broken connection.
"""

import asyncio
import base64
import logging
import re
import ssl
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from http.client import HTTPException
from pathlib import Path
from typing import Any
from urllib.error import HTTPError
from urllib.parse import quote_plus, urlencode, urlsplit
from urllib.request import Request, urlopen

import orjson
from aiokafka.abc import AbstractTokenProvider
from aiokafka.conn import OAuthAuthenticator
from w3lib.encoding import html_to_unicode

from stream_app.errors import ReadgateError
from stream_app.streaming.kafka.tls import trusting

log = logging.getLogger(__name__)

_REQUEST_SECONDS = 5.0
# Clients reconnect ten times a second, and an identity provider would ban us for that.
_RETRY_SECONDS = 2.0
_RENEW_AT_SHARE = 0.75
_UNSTATED_LIFE_SECONDS = 60.0
_TOKEN = re.compile(r"[!-~]+")
_EXTENSION = re.compile(r"[A-Za-z]+=[ -~]+")
_ERROR_CODE = re.compile(r"[a-z_]{1,40}")

# Gives a token and the seconds for which it holds.
Source = Callable[[], tuple[str, float]]


class TokenError(ConnectionError):
    """To aiokafka a connection that failed, which it tries again. It quotes no secret."""


@dataclass(frozen=True)
class OAuth:
    """Where tokens come from. The SASL user and password are the client's id and secret."""

    token_url: str | None = None
    scope: str | None = None
    audience: str | None = None
    token_file: Path | None = None
    msk_region: str | None = None
    extensions: tuple[str, ...] = ()

    def check(self, client_id: str | None, secret: str | None) -> None:
        if sum(map(bool, (self.token_url, self.token_file, self.msk_region))) != 1:
            raise ReadgateError(
                "OAUTHBEARER needs one of --oauth-token-url, --oauth-token-file and --msk-region"
            )
        if not all(map(_EXTENSION.fullmatch, self.extensions)):
            raise ReadgateError("--oauth-extension takes KEY=VALUE, with a key of letters")
        if self.token_url and not _is_web_address(self.token_url):
            raise ReadgateError("--oauth-token-url takes an http(s) URL without credentials")
        if self.token_url and not (client_id and secret):
            raise ReadgateError(
                "--oauth-token-url needs the client's id as --sasl-username, and its secret "
                "as READGATE_SASL_PASSWORD or --sasl-password-file"
            )

    def tokens(self, client_id: str | None, secret: str | None, ca_file: Path | None) -> "Tokens":
        source: Source
        if self.token_url:
            asked = {"scope": self.scope, "audience": self.audience}
            parameters = {name: value for name, value in asked.items() if value}
            tls = trusting(ca_file, and_system=True)
            source = ClientCredentials(self.token_url, str(client_id), str(secret), parameters, tls)
        else:
            source = TokenFile(self.token_file) if self.token_file else MskSigner(self.msk_region)
        return Tokens(source, dict(pair.split("=", 1) for pair in self.extensions))


class Tokens(AbstractTokenProvider):
    """One token for all of a process's clients, renewed before it expires."""

    def __init__(self, source: Source, extensions: dict[str, str]) -> None:
        self._source = source
        self._extensions = extensions
        self._lock = threading.Lock()
        self._token = self._failure = ""
        self._renew_at = self._expires_at = 0.0

    async def token(self) -> str:
        return await asyncio.to_thread(self._current)

    def extensions(self) -> dict[str, str]:
        return self._extensions

    def rejected(self) -> None:
        """It may have been revoked, or its signing key withdrawn."""
        self._renew_at = min(self._renew_at, time.time() + _RETRY_SECONDS)

    def _current(self) -> str:
        with self._lock:
            now = time.time()
            if now >= self._renew_at:
                self._renew(now)
            if self._failure and now >= self._expires_at:
                raise TokenError(self._failure)
            return self._token

    def _renew(self, now: float) -> None:
        try:
            token, life = self._source()
        except TokenError as error:
            if not self._failure and now < self._expires_at:
                log.warning("going on with the token that we have: %s", error)
            self._failure, self._renew_at = str(error), time.time() + _RETRY_SECONDS
        else:
            self._token, self._failure = token, ""
            self._renew_at, self._expires_at = now + _RENEW_AT_SHARE * life, now + life


@dataclass(frozen=True)
class ClientCredentials:
    """The grant of RFC 6749, section 4.4."""

    url: str
    client_id: str
    secret: str = field(repr=False)
    parameters: dict[str, str]
    tls: ssl.SSLContext

    def __call__(self) -> tuple[str, float]:
        form = urlencode({"grant_type": "client_credentials", **self.parameters})
        request = Request(self.url, form.encode(), {"Accept": "application/json"})
        pair = f"{quote_plus(self.client_id)}:{quote_plus(self.secret)}".encode()
        request.add_unredirected_header("Authorization", f"Basic {base64.b64encode(pair).decode()}")
        try:
            with urlopen(request, timeout=_REQUEST_SECONDS, context=self.tls) as response:
                answer = orjson.loads(response.read())
            life = float(answer.get("expires_in") or _UNSTATED_LIFE_SECONDS)
            return _checked(answer["access_token"], self.url), life
        except HTTPError as error:
            with error:
                cause = f"answered {error.code}{_error_code(error.read, 'error')}"
        except TokenError:
            raise
        except (OSError, HTTPException) as error:
            cause = f"cannot be reached ({getattr(error, 'reason', type(error).__name__)})"
        except (ValueError, LookupError, TypeError, AttributeError):
            cause = "answered without an access_token"
        raise TokenError(f"the token endpoint {self.url} {cause}")


@dataclass(frozen=True)
class TokenFile:
    """Another program keeps the file fresh, so it is read for each connection."""

    path: Path

    def __call__(self) -> tuple[str, float]:
        try:
            _, text = html_to_unicode(None, self.path.read_bytes())  # Obeys a byte-order mark.
        except OSError as error:
            raise TokenError(f"cannot read {self.path}: {error.strerror}") from None
        return _checked(text.strip(), self.path), 0.0


class MskSigner:
    """Signs with the credentials that the AWS SDK finds."""

    def __init__(self, region: str | None) -> None:
        try:
            from aws_msk_iam_sasl_signer.MSKAuthTokenProvider import generate_auth_token
        except ImportError:
            raise ReadgateError("--msk-region needs: pip install 'readgate[msk]'") from None
        self._sign = generate_auth_token
        self._region = region

    def __call__(self) -> tuple[str, float]:
        try:
            token, expires_ms = self._sign(self._region)
        except Exception as error:
            # The signer trips over the None that stands for no credentials.
            cause = "none found" if isinstance(error, AttributeError) else type(error).__name__
            raise TokenError(f"cannot sign with AWS credentials: {cause}") from None
        # A role's credentials may end before the signature does, so it is not kept for long.
        return token, min(expires_ms / 1000 - time.time(), _UNSTATED_LIFE_SECONDS)


def _is_web_address(url: str) -> bool:
    with suppress(ValueError):
        parts = urlsplit(url)
        is_web = parts.scheme in ("http", "https") and parts.port != 0
        return is_web and bool(parts.hostname) and "@" not in parts.netloc
    return False


def _checked(token: Any, origin: object) -> str:
    if not isinstance(token, str) or not _TOKEN.fullmatch(token):
        raise TokenError(f"{origin} must give a token and nothing else")
    return token


def _error_code(read: Callable[[], bytes], name: str) -> str:
    """Only the code of an error is shown, since its description may quote the request."""
    with suppress(OSError, HTTPException, ValueError, LookupError, TypeError):
        if _ERROR_CODE.fullmatch(code := orjson.loads(read())[name]):
            return f" ({code})"
    return ""


_step = OAuthAuthenticator.step


async def _step_or_refusal(self: OAuthAuthenticator, payload: bytes | None) -> Any:
    """A broker refuses a token with a challenge (RFC 7628), which aiokafka takes for success."""
    tokens = self._sasl_oauth_token_provider
    if payload and isinstance(tokens, Tokens) and (code := _error_code(lambda: payload, "status")):
        tokens.rejected()
        raise TokenError(f"the broker rejected the token{code}")
    return await _step(self, payload)


OAuthAuthenticator.step = _step_or_refusal
