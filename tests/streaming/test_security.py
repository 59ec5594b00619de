"""TLS, SASL and access control, on Apache Kafka."""

import orjson
import pytest
import trustme
from confluent_kafka.admin import (
    AclBinding,
    AclOperation,
    AclPermissionType,
    ResourcePatternType,
    ResourceType,
)
from cryptography.hazmat.primitives import serialization as pem

from tests.streaming.client import Site
from tests.streaming.harness import ROOT, Filter, apache_kafka, document, readgate, refusal
from tests.streaming.servers import TokenEndpoint, serving, unsigned_token
from tests.streaming.test_oauth import MADE_UP_AWS

PASSWORD = "correct-horse-battery"
_LOGIN = "org.apache.kafka.common.security"


@pytest.fixture(scope="module")
def keys(tmp_path_factory):
    folder = tmp_path_factory.mktemp("keys")
    authority = trustme.CA()
    authority.cert_pem.write_to_path(folder / "ca.pem")
    trustme.CA().cert_pem.write_to_path(folder / "other-ca.pem")

    def issue(name, identity, encryption):
        issued = authority.issue_cert(identity)
        key = pem.load_pem_private_key(issued.private_key_pem.bytes(), None)
        # Java reads only PKCS #8 keys.
        key_pem = key.private_bytes(pem.Encoding.PEM, pem.PrivateFormat.PKCS8, encryption)
        (folder / f"{name}.key").write_bytes(key_pem)
        issued.cert_chain_pems[0].write_to_path(folder / f"{name}.crt")
        (folder / f"{name}.pem").write_bytes(key_pem + issued.cert_chain_pems[0].bytes())

    issue("broker", "127.0.0.1", pem.NoEncryption())
    issue("client", "filter.example", pem.BestAvailableEncryption(PASSWORD.encode()))
    return folder


@pytest.fixture(scope="module")
def secured(keys):
    properties = {
        "ssl.keystore.type": "PEM",
        "ssl.keystore.location": keys / "broker.pem",
        "ssl.truststore.type": "PEM",
        "ssl.truststore.location": keys / "ca.pem",
        "listener.name.mutual.ssl.client.auth": "required",
        "listener.name.login.sasl.enabled.mechanisms": (
            "PLAIN,SCRAM-SHA-256,SCRAM-SHA-512,OAUTHBEARER"
        ),
        "listener.name.login.oauthbearer.sasl.jaas.config": (
            f"{_LOGIN}.oauthbearer.OAuthBearerLoginModule required "
            'unsecuredLoginStringClaim_sub="broker";'
        ),
        # Without this, a connection outlives its token.
        "listener.name.login.oauthbearer.connections.max.reauth.ms": 3_600_000,
        "listener.name.login.plain.sasl.jaas.config": (
            f'{_LOGIN}.plain.PlainLoginModule required user_filter="{PASSWORD}" '
            f'user_API_KEY="{PASSWORD}" user_$ConnectionString="{PASSWORD}";'
        ),
        "authorizer.class.name": "org.apache.kafka.metadata.authorizer.StandardAuthorizer",
        "allow.everyone.if.no.acl.found": "true",
        "super.users": "User:ANONYMOUS",
    }
    users = []
    for mechanism in ("SCRAM-SHA-256", "SCRAM-SHA-512"):
        name = f"listener.name.login.{mechanism.lower()}.sasl.jaas.config"
        properties[name] = f"{_LOGIN}.scram.ScramLoginModule required;"
        users += ["--add-scram", f"{mechanism}=[name=filter,password={PASSWORD}]"]
    users += ["--add-scram", f"SCRAM-SHA-256=[name=readgate,password={PASSWORD}]"]
    listeners = {"LOGIN": "SASL_SSL", "MUTUAL": "SSL"}
    with apache_kafka(properties=properties, listeners=listeners, format_arguments=users) as kafka:
        yield kafka


@pytest.fixture
def site(secured):
    site = Site(secured.brokers).create()
    site.send(document(1))
    return site


@pytest.fixture
def login(secured, keys, site):
    return (
        *("--brokers", secured.listener("LOGIN"), *site.topic_arguments),
        *("--security-protocol", "SASL_SSL", "--tls-ca-file", keys / "ca.pem"),
        *("--sasl-username", "filter"),
    )


@pytest.mark.parametrize(
    ("mechanism", "from_file", "delivery"),
    [
        ("PLAIN", False, "at-least-once"),
        ("SCRAM-SHA-256", True, "at-least-once"),
        ("SCRAM-SHA-512", False, "exactly-once"),
    ],
)
def test_sasl_over_tls(site, login, mechanism, from_file, delivery, tmp_path):
    secret = tmp_path / "password"
    secret.write_text(PASSWORD + "\n")
    env = {"READGATE_SASL_PASSWORD_FILE": str(secret)}
    env = env if from_file else {"READGATE_SASL_PASSWORD": PASSWORD}
    flags = ("--sasl-mechanism", mechanism, "--delivery", delivery, "--log-level", "debug")
    with Filter(tmp_path, *login, *flags, env=env) as worker:
        worker.wait_delivered(1)
        metrics = worker.get("/metrics")[1]
        assert worker.terminate() == 0
    assert [message.topic for message in site.receive(1)] == [site.readable]
    assert "Authenticated as filter" in worker.log
    assert PASSWORD not in worker.log + worker.output + metrics


def test_a_client_certificate(secured, keys, site, tmp_path):
    tls = (
        *("--brokers", secured.listener("MUTUAL"), *site.topic_arguments),
        *("--security-protocol", "SSL", "--tls-ca-file", keys / "ca.pem"),
    )
    assert "client certificate" in refusal(*tls)
    tls += ("--tls-cert-file", keys / "client.crt", "--tls-key-file", keys / "client.key")
    assert "key password" in refusal(*tls)
    with Filter(tmp_path, *tls, env={"READGATE_TLS_KEY_PASSWORD": PASSWORD}) as worker:
        worker.wait_delivered(1)


@pytest.mark.parametrize("mechanism", ["PLAIN", "SCRAM-SHA-512"])
def test_a_wrong_password(login, mechanism):
    line = refusal(*login, "--sasl-mechanism", mechanism, env={"READGATE_SASL_PASSWORD": "hunter2"})
    assert "rejected the SASL credentials of 'filter'" in line
    assert "hunter2" not in line


def test_an_unknown_authority(login, keys):
    other = ("--tls-ca-file", keys / "other-ca.pem")
    assert "do not trust" in refusal(*login, *other, env={"READGATE_SASL_PASSWORD": PASSWORD})


def test_the_wrong_protocol(secured):
    assert "--security-protocol" in refusal("--brokers", secured.listener("LOGIN"))


def test_without_the_right_to_write_nothing_is_committed(site, login, delivery):
    describe_only = AclBinding(
        ResourceType.TOPIC,
        site.readable,
        ResourcePatternType.LITERAL,
        "User:filter",
        "*",
        AclOperation.DESCRIBE,
        AclPermissionType.ALLOW,
    )
    site.admin.create_acls([describe_only])[describe_only].result()
    flags = ("--delivery", delivery, "--http-port", 0)
    result = readgate("run", *login, *flags, env={"READGATE_SASL_PASSWORD": PASSWORD})
    assert result.returncode == 1
    assert "not authorised" in result.stderr.splitlines()[-1]
    assert site.readable in result.stderr.splitlines()[-1]
    assert site.committed() == 0


def test_expiring_tokens_and_an_endpoint_outage_lose_nothing(site, login, delivery, tmp_path):
    flags = ("--sasl-mechanism", "OAUTHBEARER", "--delivery", delivery, "--log-level", "debug")
    flags += ("--oauth-extension", "logicalCluster=lkc-1")
    sent = [1]

    def send_until(condition):
        def step():
            sent.append(len(sent) + 1)
            site.send(document(sent[-1]))
            return condition()

        worker.wait_until(step, "tokens have come and gone")

    with serving(TokenEndpoint(PASSWORD, seconds=3)) as endpoint:
        env = {"READGATE_SASL_PASSWORD": PASSWORD, "READGATE_OAUTH_TOKEN_URL": endpoint.url}
        with Filter(tmp_path, *login, *flags, env=env) as worker:
            worker.wait_delivered(1)
            wanted = len(endpoint.issued) + 3
            send_until(lambda: len(endpoint.issued) >= wanted)
            endpoint.failure, wanted = (503, b""), endpoint.requests + 3
            send_until(lambda: endpoint.requests >= wanted)
            endpoint.failure = None
            worker.wait_until(lambda: (site.committed() or 0) >= len(sent), "all are committed")
    ids = [orjson.loads(message.value)["id"] for message in site.receive(len(sent), site.readable)]
    assert sorted(ids if delivery == "exactly-once" else set(ids)) == sent
    assert not [secret for secret in (PASSWORD, *endpoint.issued) if secret in worker.log]


def test_a_token_file(login, tmp_path):
    file = tmp_path / "token"
    flags = (*login, "--sasl-mechanism", "OAUTHBEARER", "--oauth-token-file", file)
    file.write_text(unsigned_token(-60))
    assert "the broker rejected the token (invalid_token)" in refusal(*flags)
    file.write_text(unsigned_token(3600) + "\n")
    with Filter(tmp_path, *flags) as worker:
        worker.wait_delivered(1)


def test_a_wrong_client_secret(login):
    with serving(TokenEndpoint(PASSWORD, seconds=60)) as endpoint:
        flags = ("--sasl-mechanism", "OAUTHBEARER", "--oauth-token-url", endpoint.url)
        line = refusal(*login, *flags, env={"READGATE_SASL_PASSWORD": "hunter2"})
    assert "answered 401 (invalid_client)" in line
    assert "hunter2" not in line


def settings_of(service, listener, keys):
    """A shipped settings file, with our broker and its authority in place of the service's."""
    file = ROOT / "docs" / "settings" / f"{service}.toml"
    return ("--config", file, "--brokers", listener, "--tls-ca-file", keys / "ca.pem")


@pytest.mark.parametrize("service", ["confluent-cloud", "event-hubs", "redpanda", "strimzi"])
def test_the_settings_of_a_service_deliver(service, secured, keys, site, tmp_path):
    listener, env = "LOGIN", {"READGATE_SASL_PASSWORD": PASSWORD}
    if service == "strimzi":
        listener = "MUTUAL"
        env = {
            "READGATE_TLS_CERT_FILE": str(keys / "client.crt"),
            "READGATE_TLS_KEY_FILE": str(keys / "client.key"),
            "READGATE_TLS_KEY_PASSWORD": PASSWORD,
        }
    settings = settings_of(service, secured.listener(listener), keys)
    with Filter(tmp_path, *settings, *site.topic_arguments, env=env) as worker:
        worker.wait_delivered(1)


def test_the_settings_of_msk_present_a_token(secured, keys):
    """Only Amazon can accept it."""
    pytest.importorskip("aws_msk_iam_sasl_signer")
    line = refusal(*settings_of("msk", secured.listener("LOGIN"), keys), env=MADE_UP_AWS)
    assert "the broker rejected the token" in line
