"""Fetches Apache Kafka's jars with Maven, once."""

import hashlib
import shutil
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

from stream_app.cache import cache_folder
from stream_app.errors import ReadgateError

_POM = Path(__file__).with_name("pom.xml")
_COPY = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies"


def missing_tools() -> list[str]:
    needed = ["java"] if _jar_folder().is_dir() else ["java", "mvn"]
    return [tool for tool in needed if shutil.which(tool) is None]


def class_path() -> str:
    if missing := missing_tools():
        raise ReadgateError(
            f"Apache Kafka needs Java 17 or later and Maven; not found: {', '.join(missing)}"
        )
    folder = _jar_folder()
    if not folder.is_dir():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            shutil.copy(_POM, scratch)
            command = ["mvn", "--batch-mode", "--quiet", _COPY, "-DoutputDirectory=jars"]
            maven = subprocess.run(command, cwd=scratch, capture_output=True, text=True)
            if maven.returncode:
                raise ReadgateError(f"Maven could not fetch Kafka: {maven.stdout[:1000]}")
            # Another process may have been quicker.
            with suppress(OSError):
                Path(scratch, "jars").rename(folder)
    return str(folder / "*")


def _jar_folder() -> Path:
    return cache_folder() / f"kafka-{hashlib.sha256(_POM.read_bytes()).hexdigest()[:12]}"
