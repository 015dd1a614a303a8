"""The short cuts agree with the library's own parser and writer."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from websockets.frames import Frame, Opcode

from sporefield.web.frames import binary_frame, lone_message, received_size

SIZES = [2, 124, 125, 126, 127, 300, 65_535]


def from_client(payload, opcode=Opcode.BINARY, fin=True):
    return Frame(opcode, payload, fin).serialize(mask=True)


@pytest.mark.parametrize("size", [0, *SIZES, 65_536])
def test_frames_are_written_and_measured_as_the_library_does(size):
    frame = Frame(Opcode.BINARY, b"x" * size)
    assert binary_frame(frame.data) == frame.serialize(mask=False)
    assert received_size(frame) == len(frame.serialize(mask=True))


@pytest.mark.parametrize("size", SIZES)
def test_a_lone_frame_is_read(size):
    payload = bytes(n % 251 for n in range(size))
    assert lone_message(from_client(payload)) == payload


@settings(derandomize=True, database=None, deadline=None)
@given(payload=st.binary(min_size=2, max_size=300), extra=st.binary(min_size=1, max_size=300), data=st.data())
def test_anything_else_is_left_to_the_library(payload, extra, data):
    whole = from_client(payload)
    others = [
        whole + extra,
        whole[: data.draw(st.integers(0, len(whole) - 1))],
        from_client(payload, Opcode.TEXT),
        from_client(payload, fin=False),
        Frame(Opcode.BINARY, payload).serialize(mask=False),
    ]
    assert [lone_message(other) for other in others] == [None] * 5
