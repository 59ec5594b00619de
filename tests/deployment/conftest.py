import shutil
import subprocess
from functools import cache

import pytest
import yaml

from stream_app.cache import cache_folder
from tests.streaming.harness import ROOT, require

_TOOLS = cache_folder() / "kustomize"
_VERSION = "5.8.1"


def _find_or_fetch_kustomize():
    fetched = _TOOLS / "bin" / "kustomize"
    if found := shutil.which("kustomize") or shutil.which(fetched):
        return found
    if shutil.which("micromamba"):
        command = ["micromamba", "create", "--yes", "--quiet", "--prefix", _TOOLS]
        subprocess.run([*command, "--channel", "conda-forge", f"kustomize={_VERSION}"], check=True)
    elif shutil.which("go"):
        module = f"sigs.k8s.io/kustomize/kustomize/v5@v{_VERSION}"
        subprocess.run(["env", f"GOBIN={fetched.parent}", "go", "install", module], check=True)
    else:
        require(["kustomize, or micromamba or Go to fetch it"], "Building the manifests")
    return fetched


@pytest.fixture(scope="session")
def build():
    """The resources that a folder of k8s/ gives."""
    kustomize = _find_or_fetch_kustomize()

    @cache
    def resources(folder):
        built = subprocess.check_output([kustomize, "build", ROOT / "k8s" / folder])
        return list(yaml.safe_load_all(built))

    return resources
