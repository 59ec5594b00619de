"""The manifests build, fit the Kubernetes schemas, and start the real command."""

import json
import re

import kubernetes_validate
import pytest
import yaml

from stream_app.cli.run import run
from stream_app.documents import DEFAULT_MAX_BYTES
from stream_app.streaming.tools.brokers.embedded import embedded_broker
from stream_app.streaming.worker.ports import free_port
from tests.streaming.client import Site
from tests.streaming.harness import ROOT, SPAM, Filter, document

CORE_KINDS = {"ConfigMap", "Deployment", "PodDisruptionBudget", "Service"}
OVERLAYS = {
    "base": set(),
    "overlays/keda": {"ScaledObject"},
    "overlays/monitoring": {"PrometheusRule", "ServiceMonitor"},
    "overlays/strimzi": {"KafkaTopic"},
    "overlays/all": {"KafkaTopic", "PrometheusRule", "ScaledObject", "ServiceMonitor"},
}
VARIABLES = {parameter.envvar for parameter in run.params} | {"READGATE_CACHE_DIR"}


def of_kind(resources, kind):
    return [resource for resource in resources if resource["kind"] == kind]


def pod(resources):
    (deployment,) = of_kind(resources, "Deployment")
    return deployment["spec"]["template"]


def container(resources):
    (only,) = pod(resources)["spec"]["containers"]
    return only


def variables(resources):
    maps = {item["metadata"]["name"]: item["data"] for item in of_kind(resources, "ConfigMap")}
    found = {}
    for source in container(resources)["envFrom"]:
        if "configMapRef" in source:
            found |= maps[source["configMapRef"]["name"]]
    return found | {item["name"]: item["value"] for item in container(resources)["env"]}


@pytest.mark.parametrize("folder", OVERLAYS)
def test_it_builds_and_its_core_kinds_are_valid(build, folder):
    resources = build(folder)
    assert {resource["kind"] for resource in resources} == CORE_KINDS | OVERLAYS[folder]
    for resource in resources:
        if resource["kind"] in CORE_KINDS:
            kubernetes_validate.validate(resource, "1.35", strict=True)


def test_validation_notices_a_misspelt_field(build):
    (deployment,) = of_kind(build("base"), "Deployment")
    misspelt = json.loads(json.dumps(deployment).replace("readinessProbe", "readynessProbe"))
    with pytest.raises(kubernetes_validate.ValidationError):
        kubernetes_validate.validate(misspelt, "1.35", strict=True)


def test_the_parts_refer_to_each_other(build):
    resources = build("overlays/all")
    settings, labels = variables(resources), pod(resources)["metadata"]["labels"]
    assert settings.keys() <= VARIABLES
    (service,), (budget,), (monitor,), (scaler,) = (
        of_kind(resources, kind)
        for kind in ("Service", "PodDisruptionBudget", "ServiceMonitor", "ScaledObject")
    )
    assert service["spec"]["selector"] == budget["spec"]["selector"]["matchLabels"] == labels
    assert monitor["spec"]["selector"]["matchLabels"] == service["metadata"]["labels"]
    assert monitor["spec"]["endpoints"][0]["port"] == service["spec"]["ports"][0]["name"]
    assert container(resources)["ports"][0]["containerPort"] == int(settings["READGATE_HTTP_PORT"])
    topics = {
        topic["metadata"]["name"]: topic["spec"] for topic in of_kind(resources, "KafkaTopic")
    }
    assert topics.keys() == {value for name, value in settings.items() if name.endswith("_TOPIC")}
    assert (
        scaler["spec"]["maxReplicaCount"] <= topics[settings["READGATE_INPUT_TOPIC"]]["partitions"]
    )
    trigger = scaler["spec"]["triggers"][0]["metadata"]
    assert {value for key, value in trigger.items() if key.endswith("FromEnv")} <= settings.keys()


def test_outputs_keep_a_backlog_for_their_whole_retention(build):
    for topic in of_kind(build("overlays/strimzi"), "KafkaTopic"):
        is_output = topic["metadata"]["name"] != "documents"
        stamp = topic["spec"]["config"].get("message.timestamp.type")
        assert (stamp == "LogAppendTime") == is_output


def test_keda_can_find_the_brokers_and_counts_every_input(build):
    resources = build("overlays/keda")
    (scaler,) = of_kind(resources, "ScaledObject")
    trigger = scaler["spec"]["triggers"][0]["metadata"]
    assert trigger["topicFromEnv"] == "READGATE_INPUT_TOPIC"
    assert "," not in variables(resources)["READGATE_INPUT_TOPIC"], "a trigger takes one topic"
    for broker in variables(resources)[trigger["bootstrapServersFromEnv"]].split(","):
        assert "." in broker, "KEDA would look for a short name in its own namespace"


def test_kube_prometheus_stack_selects_the_monitor_and_the_rules(build):
    labelled = {
        resource["kind"]
        for resource in build("overlays/all")
        if resource["metadata"].get("labels", {}).get("release") == "kube-prometheus-stack"
    }
    assert labelled == {"PrometheusRule", "ServiceMonitor"}


def test_the_memory_limit_holds_the_costliest_record_beside_full_batches(build):
    worker = container(build("base"))
    usual, limit = (
        int(worker["resources"][bound]["memory"].removesuffix("Mi")) << 20
        for bound in ("requests", "limits")
    )
    threads = int(re.search(r"--threads=(\d+)", " ".join(worker["args"]))[1])
    # Each batch is held as it came and as it leaves.
    assert limit >= usual + threads * 700_000_000 + (threads + 2) * 2 * DEFAULT_MAX_BYTES


def test_the_pod_is_confined_and_has_time_to_drain(build):
    resources = build("base")
    spec = pod(resources)["spec"]
    (grace,) = re.findall(r"--grace-seconds=(\d+)", " ".join(container(resources)["args"]))
    assert int(grace) < spec["terminationGracePeriodSeconds"]
    assert container(resources)["securityContext"]["readOnlyRootFilesystem"]
    assert f"USER {spec['securityContext']['runAsUser']}\n" in (ROOT / "Dockerfile").read_text()
    mounts = {mount["mountPath"] for mount in container(resources)["volumeMounts"]}
    assert variables(resources)["READGATE_CACHE_DIR"] in mounts


@pytest.fixture
def brokers():
    with embedded_broker() as address:
        yield address


def test_the_product_runs_as_the_manifest_starts_it(build, brokers, tmp_path):
    resources = build("base")
    command, *arguments = container(resources)["args"]
    assert command == "run"
    port, root = free_port(), tmp_path / "root"
    root.mkdir()
    # Only the addresses and the volume's place differ from the pod's.
    settings = variables(resources) | {
        "READGATE_BROKERS": brokers,
        "READGATE_HTTP_HOST": "127.0.0.1",
        "READGATE_HTTP_PORT": str(port),
        "READGATE_CACHE_DIR": str(tmp_path / "cache"),
        **dict.fromkeys(("HOME", "TMPDIR"), str(root)),
    }
    site = Site(brokers)
    site.send(document(1), document(2, SPAM), b"{", topic=settings["READGATE_INPUT_TOPIC"])
    with Filter(tmp_path, *arguments, env=settings, port=port, cwd=root) as worker:
        worker.wait_delivered(3)
        for probe in ("startupProbe", "livenessProbe", "readinessProbe"):
            assert worker.get(container(resources)[probe]["httpGet"]["path"])[0] == 200
        worker.wait_until(lambda: "readgate_lag{" in worker.get("/metrics")[1], "lag is measured")
        samples = worker.samples()
        assert worker.terminate() == 0
    for route in ("READABLE", "UNREADABLE", "DEAD_LETTER"):
        assert len(site.read(settings[f"READGATE_{route}_TOPIC"])) == 1
    assert not list(root.iterdir()), "it wrote outside its cache volume"

    watched = "".join(path.read_text() for path in (ROOT / "k8s/components/monitoring").iterdir())
    assert set(re.findall(r"readgate_\w+", watched)) <= {sample.name for sample in samples}


def test_the_compose_file_uses_real_options_and_the_tested_kafka():
    services = yaml.safe_load((ROOT / "compose.yaml").read_text())["services"]
    command, *arguments = services["readgate"]["command"]
    assert command == "run"
    run.make_context("run", arguments)
    assert services["readgate"]["environment"].keys() <= VARIABLES
    advertised = services["kafka"]["environment"]["KAFKA_ADVERTISED_LISTENERS"]
    assert f"://{services['readgate']['environment']['READGATE_BROKERS']}" in advertised
    version = services["kafka"]["image"].partition(":")[2]
    pom = (ROOT / "stream_app/streaming/tools/brokers/pom.xml").read_text()
    assert f"<version>{version}</version>" in pom
