"""What the fork server loads, every worker carries; what it does not, every worker loads."""

import subprocess
import sys

import pytest

WARM_UP = """
import sys
from types import SimpleNamespace
from fogbench.models.endpoint import Endpoint
from fogbench.runner import jobs

model = Endpoint("m", "chat", "m", base_url="http://127.0.0.1/v1", protocol="gemini")
jobs.warm_up((SimpleNamespace(engine="embedded"), None), [model])
print(*sys.modules)
"""


@pytest.mark.slow
def test_it_loads_the_engine_and_each_protocol_in_use_but_no_linear_algebra():
    loaded = subprocess.check_output([sys.executable, "-c", WARM_UP], text=True).split()
    assert {"fogbench.engine.embedded", "fogbench.models.protocols.gemini"} <= set(loaded)
    assert "scipy.linalg" not in loaded
