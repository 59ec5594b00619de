"""confluent-kafka's registry client, with each failure put down to the registry or the record."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import urlsplit

from confluent_kafka.schema_registry import SchemaRegistryClient, SchemaRegistryError

from stream_app.errors import ReadgateError

from .errors import RegistryUnavailable, Undecodable

Answer = TypeVar("Answer")

_REQUEST_SECONDS = 5
_NO_SUCH_SUBJECT_VERSION_OR_SCHEMA = (40401, 40402, 40403)
_BAD_REQUEST = (400, 404, 422)


class Client(SchemaRegistryClient):
    """The deserialisers fetch referenced schemas through it too."""

    def __init__(
        self, urls: str, username: str | None, password: str | None, ca_file: Path | None
    ) -> None:
        if "@" in urls:
            raise ReadgateError(
                "--schema-registry takes no credentials in its URL: use "
                "--schema-registry-username and READGATE_SCHEMA_REGISTRY_PASSWORD"
            )
        if bool(username) != bool(password):
            raise ReadgateError(
                "--schema-registry-username and READGATE_SCHEMA_REGISTRY_PASSWORD go together"
            )
        # The worker does the retrying, since it can stop meanwhile.
        settings: dict[str, Any] = {"url": urls, "timeout": _REQUEST_SECONDS, "max.retries": 0}
        if username:
            settings["basic.auth.user.info"] = f"{username}:{password}"
        if ca_file:
            settings["ssl.ca.location"] = str(ca_file)
        try:
            if not all(urlsplit(url.strip()).hostname for url in urls.split(",")):
                raise ValueError
            super().__init__(settings)
        except OSError as error:
            raise ReadgateError(f"{ca_file} is not a PEM certificate: {error}") from None
        except ValueError:
            raise ReadgateError(f"--schema-registry takes an http(s) URL, not {urls!r}") from None
        self._name = f"the schema registry {urls}"

    def get_schema(self, *arguments: Any, **keywords: Any) -> Any:
        return self._ask(partial(super().get_schema, *arguments, **keywords))

    def get_schema_by_guid(self, *arguments: Any, **keywords: Any) -> Any:
        return self._ask(partial(super().get_schema_by_guid, *arguments, **keywords))

    def get_version(self, *arguments: Any, **keywords: Any) -> Any:
        return self._ask(partial(super().get_version, *arguments, **keywords))

    def _ask(self, question: Callable[[], Answer]) -> Answer:
        try:
            answer = self._answer(question)
            schema: Any = getattr(answer, "schema", answer)
            if not schema.schema_str:
                self.clear_caches()  # The client takes any JSON object for a schema, and keeps it.
                raise ValueError("no schema in it")
            return answer
        except Undecodable:
            raise
        except SchemaRegistryError as error:
            status = error.http_status_code
            hint = "; check its credentials" if status in (401, 403) else ""
            raise RegistryUnavailable(f"{self._name} answered {status}{hint}") from None
        except Exception as error:
            cause = f"{type(error).__name__}: {error}"
            raise RegistryUnavailable(f"{self._name} gave no usable answer ({cause})") from None

    def _answer(self, question: Callable[[], Answer], *, is_a_registry: bool = False) -> Answer:
        try:
            return question()
        except SchemaRegistryError as error:
            if error.http_status_code not in _BAD_REQUEST:
                raise
            if is_a_registry or error.error_code in _NO_SUCH_SUBJECT_VERSION_OR_SCHEMA:
                raise Undecodable("the registry does not have it") from None
        # A plain 404 also comes from a wrong URL, or from a proxy with no registry behind it.
        self.get_schema_types()
        return self._answer(question, is_a_registry=True)
