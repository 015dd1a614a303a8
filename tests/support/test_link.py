"""The fault tests are only as good as the link's faults."""

import socket
import time

import pytest

from tests.support.link import DOWN, UP
from tests.support.waiting import wait_until


@pytest.fixture
def link(start_link, module_redis):
    return start_link(module_redis)


def connect(link):
    return socket.create_connection(("127.0.0.1", link.port), timeout=30)


def is_closed(connection):
    try:
        return connection.recv(100) == b""
    except ConnectionResetError:
        return True


def test_a_cut_ends_connections_and_refuses_new_ones_until_healed(link):
    with connect(link) as old:
        old.sendall(b"PING\r\n")
        assert old.recv(100) == b"+PONG\r\n"
        link.cut()
        assert is_closed(old)
    with connect(link) as refused:
        assert is_closed(refused)
    link.heal()
    with connect(link) as new:
        new.sendall(b"PING\r\n")
        assert new.recv(100) == b"+PONG\r\n"


@pytest.mark.parametrize(("way", "applied"), [(UP, None), (DOWN, b"1")])
def test_a_black_hole_holds_one_direction_and_a_cut_loses_what_it_held(link, module_redis, way, applied):
    with connect(link) as connection, module_redis.client() as direct:
        link.black_hole(way)
        connection.sendall(f"INCR {way}\r\n".encode())
        wait_until(lambda: link.received[way])
        link.cut()
        link.heal()
        assert is_closed(connection)
        assert direct.get(way) == applied


def test_what_a_black_hole_held_arrives_after_healing(link):
    with connect(link) as connection:
        link.black_hole()
        connection.sendall(b"PING\r\n")
        wait_until(lambda: link.received[UP])
        assert link.received[DOWN] == 0
        link.heal()
        assert connection.recv(100) == b"+PONG\r\n"


def test_a_delay_applies_each_way(link):
    with connect(link) as connection:
        link.delay(0.1)
        started = time.monotonic()
        connection.sendall(b"PING\r\n")
        assert connection.recv(100) == b"+PONG\r\n"
        assert time.monotonic() - started >= 0.19
