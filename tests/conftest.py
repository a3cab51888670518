import pytest
from hypothesis import HealthCheck, settings

import brinkgym
from brinkgym_envs.catalogue import load_family

settings.register_profile(
    "quick",
    max_examples=25,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")


@pytest.fixture(params=brinkgym.family_names())
def family(request):
    return load_family(request.param)
