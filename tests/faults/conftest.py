import pytest

from tests.support.wire import Wire


@pytest.fixture
async def connect():
    """`await connect(node_or_link, token=...)` gives a bare client, whose socket ends with the test."""
    wires = []

    async def open_wire(target, **hello):
        wires.append(await Wire.open(target, **hello))
        return wires[-1]

    yield open_wire
    for wire in wires:
        wire.socket.transport.abort()
        await wire.close()


@pytest.fixture(scope="module")
def pair(module_stage):
    """Two nodes on one Redis, for tests that harm neither."""
    nodes = [module_stage.start_node(wait=False) for _ in range(2)]
    for node in nodes:
        node.wait_ready()
    return nodes
