import pytest

from brinkgym_envs.scenarios.catalogue import FIELD, family_names
from brinkgym_envs.scenarios.loading import load_family


@pytest.fixture(params=family_names(FIELD))
def family(request):
    return load_family(request.param)
