import pytest

from tests.support.dev import TALLY, Dev, write_files


@pytest.fixture
def dev(tmp_path):
    with Dev(write_files(tmp_path / "game", TALLY), "tally:game") as process:
        yield process
