import json

import pytest

from tests.deploy.site import read_compose


@pytest.fixture(scope="session")
def compose():
    result = read_compose(SITE_DOMAIN="localhost")
    assert (result.returncode, result.stderr) == (0, "")
    return json.loads(result.stdout)
