"""TLS contexts from PEM files."""

import ssl
from pathlib import Path

from stream_app.errors import ReadgateError


def trusting(ca_file: Path | None, *, and_system: bool = False) -> ssl.SSLContext:
    """The chain, dates and host name are checked against these authorities, or the system's."""
    if ca_file is None:
        return ssl.create_default_context()
    try:
        context = ssl.create_default_context(cafile=ca_file)
    except OSError as error:
        raise ReadgateError(f"{ca_file} is not a PEM certificate: {error}") from None
    if and_system:
        context.load_default_certs()
    # From 3.13 on, Python also demands extensions that private authorities leave out, as
    # Strimzi does the Authority Key Identifier.
    context.verify_flags &= ~ssl.VERIFY_X509_STRICT
    return context


def present(context: ssl.SSLContext, cert: Path, key: Path | None, password: str | None) -> None:
    try:
        # With no password at all, OpenSSL would prompt for one.
        context.load_cert_chain(cert, key, password or "")
    except OSError as error:
        raise ReadgateError(f"cannot load {cert} with its key and key password: {error}") from None
