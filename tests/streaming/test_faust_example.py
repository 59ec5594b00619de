import subprocess
import sys

from tests.streaming.harness import ROOT, SPAM, document, environment, wait_until


def test_the_example_sorts_documents_in_its_own_agent(site, tmp_path):
    outputs = ("documents.readable", "documents.rest")
    site.create("documents", *outputs, partitions=1)
    good, bad = [document(n) for n in range(250)], [document("spam", SPAM), b"{"]
    site.send(*good[:100], *bad, None, *good[100:], topic="documents")
    command = [sys.executable, ROOT / "docs/example_faust.py", "worker", "--without-web"]
    with subprocess.Popen(command, env=environment({"BROKERS": site.brokers}), cwd=tmp_path) as app:
        try:
            wait_until(lambda: app.poll() is not None or len(site.read(*outputs)) >= 252, "sorted")
        finally:
            app.kill()
    assert [message.value for message in site.read(outputs[0])] == good
    assert [message.value for message in site.read(outputs[1])] == bad
