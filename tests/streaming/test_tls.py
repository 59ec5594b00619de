"""Certificates like Strimzi's, which lack the Authority Key Identifier."""

import ssl
from contextlib import suppress

import pytest
import trustme
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization

from stream_app.streaming.kafka.tls import trusting


@pytest.fixture(autouse=True)
def strict_as_in_python_3_13(monkeypatch):
    create = ssl.create_default_context

    def strict(**settings):
        context = create(**settings)
        context.verify_flags |= ssl.VERIFY_X509_STRICT
        return context

    monkeypatch.setattr(ssl, "create_default_context", strict)


@pytest.fixture
def server(tmp_path):
    authority = trustme.CA()
    authority.cert_pem.write_to_path(tmp_path / "ca.crt")
    issued = authority.issue_cert("kafka.example")
    sound = x509.load_pem_x509_certificate(issued.cert_chain_pems[0].bytes())
    names = sound.extensions.get_extension_for_class(x509.SubjectAlternativeName)
    dates = (sound.not_valid_before_utc, sound.not_valid_after_utc)
    bare = x509.CertificateBuilder(sound.issuer, sound.subject, sound.public_key(), 1, *dates)
    key = serialization.load_pem_private_key(authority.private_key_pem.bytes(), None)
    signed = bare.add_extension(names.value, False).sign(key, hashes.SHA256())
    pem = issued.private_key_pem.bytes() + signed.public_bytes(serialization.Encoding.PEM)
    (tmp_path / "broker.pem").write_bytes(pem)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tmp_path / "broker.pem")
    return context


def shake_hands(client, server, host="kafka.example"):
    up, down = ssl.MemoryBIO(), ssl.MemoryBIO()
    ends = (client.wrap_bio(down, up, server_hostname=host), server.wrap_bio(up, down, True))
    for end in ends * 3:
        with suppress(ssl.SSLWantReadError):
            end.do_handshake()
    return ends[0].getpeercert()


def test_they_are_accepted_where_pythons_default_refuses_them(server, tmp_path):
    with pytest.raises(ssl.SSLCertVerificationError, match="Authority Key Identifier"):
        shake_hands(ssl.create_default_context(cafile=tmp_path / "ca.crt"), server)
    assert shake_hands(trusting(tmp_path / "ca.crt"), server)["subjectAltName"]


def test_the_host_and_the_authority_are_still_checked(server, tmp_path):
    with pytest.raises(ssl.SSLCertVerificationError, match="Hostname mismatch"):
        shake_hands(trusting(tmp_path / "ca.crt"), server, "other.example")
    trustme.CA().cert_pem.write_to_path(tmp_path / "other.crt")
    with pytest.raises(ssl.SSLCertVerificationError, match="issuer"):
        shake_hands(trusting(tmp_path / "other.crt"), server)
