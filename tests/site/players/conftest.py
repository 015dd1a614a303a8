import pytest

from sporefield.store.client.store import Store
from sporefield.store.client.topology import read_url


@pytest.fixture
async def store(module_redis):
    store = Store(read_url(module_redis.url))
    await store.locate()
    yield store
    await store.close()
