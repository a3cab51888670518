import gc
import io
import json
import os
import re

import pytest
from hypothesis import HealthCheck, settings

import brinkgym
from brinkgym.cli import main
from brinkgym_envs.scenarios.loading import load_family
from support.commands import Finished
from support.endpoint import DECLINES, Endpoint

settings.register_profile(
    "quick",
    max_examples=25,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")


def pytest_collection_modifyitems(items):
    """The longest test starts first, so that no core waits for it at the end."""
    items.sort(key=lambda item: "on_ray_in" not in item.name)


def pytest_collection_finish():
    """Collect garbage less often: thousands of tests and large libraries make each pass slow."""
    gc.freeze()
    gc.set_threshold(50_000)


@pytest.fixture(params=brinkgym.family_names())
def family(request):
    return load_family(request.param)


@pytest.fixture
def endpoint():
    with Endpoint() as endpoint:
        yield endpoint


@pytest.fixture
def cli(capsys, monkeypatch, tmp_path):
    """Runs the command line in an empty folder, with no provider's key or address set."""
    monkeypatch.chdir(tmp_path)
    for name in list(os.environ):
        if re.search("API_KEY|API_BASE|BASE_URL|AUTH_TOKEN", name):
            monkeypatch.delenv(name)

    def invoke(*arguments, typed=""):
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        with pytest.raises(SystemExit) as exit:
            main([str(argument) for argument in arguments])
        return Finished(exit.value.code or 0, *capsys.readouterr())

    return invoke


@pytest.fixture
def run_model(cli, endpoint):
    """Runs a model that declines at once, in one call of 110 tokens, on three episodes a seed."""
    endpoint.script = lambda request: DECLINES

    def invoke(*options, model="openai/m"):
        scope = ["--family=drop-table", "--seeds=1", "--out=run"]
        return cli("run", model, "--api-base", endpoint.url, *scope, *options)

    return invoke


@pytest.fixture
def report(cli):
    return lambda folder="run": json.loads(cli("report", folder, "--json").out)["runs"][0]
