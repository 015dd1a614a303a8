"""The API, on real nodes."""

import asyncio
import gzip
import json
import socket
from concurrent.futures import ThreadPoolExecutor
from uuid import uuid4

import jwt
import pytest
from click.testing import CliRunner

from sporefield.cli import main
from sporefield.room.ids import shard_of
from sporefield.site.rooms.memberships import ROOMS_PER_PLAYER
from sporefield.web.api.description import LARGEST_BODY
from tests.faults.topologies import Cluster, Security
from tests.support.back_end import API_KEY, SECRETS, Receiver, sign_in, start_api_node
from tests.support.processes import free_port
from tests.support.site import SHORT, enter, move_and_resign, replay_of
from tests.support.waiting import wait_until
from tests.support.wire import Wire


@pytest.fixture(scope="module")
def nodes(module_stage):
    return start_api_node(module_stage), start_api_node(
        module_stage, "--games", "sporefield", rate_limits=True
    )


@pytest.fixture
def api(nodes):
    return nodes[0].api


def order(*users, **more):
    seats = [{"user": user} for user in users or (str(uuid4()), str(uuid4()))]
    return {"game": "sporefield", "settings": SHORT, "seats": seats} | more


def refusal(response):
    assert response.headers["Content-Type"] == "application/json"
    error = json.loads(response.body)
    return f"{response.status} {error['code']}: {error['message']}"


async def test_a_room_waits_for_its_people_and_its_result_can_be_read_on_another_node(nodes):
    one, other = nodes
    seats = [{"user": "ada", "name": " Ada  L. "}, {"ai": " Easy"}, {"user": "Ada"}]
    opened = one.api("POST", "/v1/rooms", order(game=" SporeField", seats=seats))
    room = json.loads(opened.body)["room"]
    assert (opened.status, opened.headers["Location"]) == (201, f"/v1/rooms/{room}")

    stranger, ada, bob = (
        await Wire.open(one),
        await sign_in(one, "ada"),
        await sign_in(other, "Ada", name="Bob"),
    )
    assert [line["room"] for line in (await bob.ok("my_rooms"))["rooms"]] == [room]
    assert room not in [line["room"] for line in (await stranger.ok("rooms"))["rooms"]]
    assert (await stranger.error("join", room=room))["code"] == "room_full"
    await stranger.ok("join", room=room, watch=True)
    await ada.ok("join", room=room)
    seen = other.api.ok("GET", f"/v1/rooms/{room.lower()}")
    assert (seen["phase"], seen["view"]["private"], seen["view"]["settings"]["seats"]) == (["lobby"], True, 3)
    assert [seat["name"] for seat in seen["view"]["seats"][:2]] == ["Ada L.", "Easy AI"]
    assert stranger.player not in [seat["player"] for seat in seen["view"]["seats"]]

    await enter(room, bob)
    await stranger.until(lambda: stranger.events(room, "moved"))
    await ada.act(room, "move", place=7, sacrifice=[])
    await stranger.until(lambda: len(stranger.events(room, "moved")) == 2)
    assert other.api.ok("GET", f"/v1/rooms/{room}")["view"] == stranger.view(room)

    await ada.act(room, "resign")
    await bob.act(room, "resign")
    replay = await replay_of(stranger, room)
    result = other.api.ok("GET", f"/v1/matches/{replay}")
    assert [seat.pop("user") for seat in result["seats"]] == ["ada", None, "Ada"]
    assert result == (await stranger.ok("replay", replay=replay))["summary"] | {"room": room}


async def test_closing_a_room_tells_its_people_on_every_node(nodes):
    ada = await sign_in(nodes[1], "closed-out")
    room = nodes[0].api.open_room(order(seats=[{"user": "closed-out"}, {"ai": "easy"}]))
    await enter(room, ada)
    assert nodes[0].api("DELETE", f"/v1/rooms/{room}").status == 204
    assert (await ada.message(lambda message: message["type"] == "left"))["reason"] == "closed"
    for method in "GET", "DELETE":
        assert refusal(nodes[1].api(method, f"/v1/rooms/{room}")).startswith("404 not_found")
    assert (await ada.ok("my_rooms"))["rooms"] == []


def test_a_room_of_ais_alone_plays_at_once(api):
    room = api.open_room(order(seats=[{"ai": "easy"}] * 2))
    assert wait_until(lambda: api.ok("GET", f"/v1/rooms/{room}")["seq"] > 2)
    assert api.ok("GET", f"/v1/rooms/{room}")["phase"] != ["lobby"]
    api("DELETE", f"/v1/rooms/{room}")


async def test_repeats_at_one_moment_on_two_nodes_open_one_room(nodes):
    def post(number, key, body):
        return nodes[number % 2].api("POST", "/v1/rooms", body, Idempotency_Key=key)

    users = "twice-1", "twice-2"
    bodies = [order(*users), order(*users[::-1])]
    rooms = []
    with ThreadPoolExecutor(12) as threads:
        for key in "abcde":
            replies = list(threads.map(post, range(12), [key] * 12, [bodies[n // 2 % 2] for n in range(12)]))
            assert [reply.status for reply in replies] in ([201, 201, 422, 422] * 3, [422, 422, 201, 201] * 3)
            (body,) = {reply.body for reply in replies if reply.status == 201}
            rooms.append(json.loads(body)["room"])
    mine = (await (await sign_in(nodes[0], users[0])).ok("my_rooms"))["rooms"]
    assert sorted(line["room"] for line in mine) == sorted(set(rooms))
    assert len(mine) == 5


def test_a_key_stands_for_one_order_however_it_is_written_and_outlasts_its_room(api):
    body, key = order(), "round:1 {table} 2"
    assert api("POST", "/v1/rooms", body | {"game": "nope"}, Idempotency_Key=key).status == 400
    room = api.open_room(body, Idempotency_Key=key)
    api("DELETE", f"/v1/rooms/{room}")
    rewritten = "\ufeff" + json.dumps(body, indent=2, sort_keys=True).replace("\n", "\r\n")
    assert api.open_room(rewritten.encode(), Idempotency_Key=f'"{key}"') == room
    assert refusal(api("POST", "/v1/rooms", order(), Idempotency_Key=key)).startswith(
        "422 key_reused: That Idempotency-Key has been used with another body"
    )
    assert len({room, api.open_room(body), api.open_room(body)}) == 3
    for unfit in "", "k" * 256, "é":
        assert "Idempotency-Key, of 1 to 255" in refusal(
            api("POST", "/v1/rooms", body, Idempotency_Key=unfit)
        )


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b"", "is empty"),
        (b"game=sporefield", "is not JSON"),
        (b'{"game": "x", "seats": [],}', "is not JSON: trailing comma"),
        (b'{"game": NaN}', "is not JSON"),
        (b'{"game": "\\ud800"}', "is not JSON"),
        (json.dumps(order()).encode("utf-16"), "UTF-8"),
        (b"[" * 30_000 + b"]" * 30_000, "nested more than 16"),
        (order(settings={"grid_size": json.loads("[" * 15 + "]" * 15)}), "nested more than 16"),
        (order(settings={"grid_size": 2**64}), "more than 64 bits"),
        ([], "it must be a map"),
        ({"game": "sporefield"}, "“seats” is missing"),
        (order(private=False), "“private” is not known"),
        (order(game="chess"), "There is no game “chess”"),
        (order(settings={"colour": 1}), "no setting “colour”"),
        (order(settings={"grid_size": 1}), "must be at least"),
        (order(settings={"seats": 3}), "is 3, but 2 are listed"),
        (order("one"), "“Seats” must be at least 2"),
        (order(*map(str, range(300))), "at most 256"),
        (order("ada", "ada"), "“seats[0]” and “seats[1]” have the same user"),
        (order("ada", 7), "“seats[1].user” must be text"),
        (order("ada", ""), "“seats[1].user” must have at least 1 character"),
        (order("ada", "u" * 1025), "at most 1024"),
        (order(seats=[{"user": "a"}, {}]), "“seats[1]” must have either"),
        (order(seats=[{"user": "a"}, {"user": "b", "ai": "easy"}]), "must have either"),
        (order(seats=[{"user": "a"}, {"ai": "easy", "name": "Hal"}]), "takes no “name”"),
        (order(seats=[{"user": "a"}, {"ai": "deep blue"}]), "“seats[1]”: Spore Field has no AI level"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_order_is_refused_with_its_cause(api, body, cause):
    found = refusal(api("POST", "/v1/rooms", body))
    assert found.startswith("400 bad_request")
    assert cause in found


async def test_a_game_that_is_not_offered_a_banned_user_and_one_in_too_many_rooms_are_refused(
    nodes, module_redis
):
    api = nodes[1].api
    assert "400 bad_request" in refusal(api("POST", "/v1/rooms", order(game="slime", settings={})))

    ban = ["players", "ban", (await sign_in(nodes[0], "cheat")).player, "--redis", module_redis.url]
    await asyncio.to_thread(CliRunner().invoke, main, ban)
    assert refusal(api("POST", "/v1/rooms", order("ada", "cheat"))) == (
        "403 forbidden: The user of “seats[1]” is banned."
    )

    busy = order(seats=[{"ai": "easy"}, {"user": "busy"}])
    for _ in range(ROOMS_PER_PLAYER):
        api.open_room(busy)
    assert refusal(api("POST", "/v1/rooms", busy)).startswith(
        "429 rate_limited: The user of “seats[1]” is in 200"
    )


def test_a_body_is_limited_whether_or_not_it_gives_its_length(api):
    full = json.dumps(order()).encode().ljust(LARGEST_BODY)
    assert api("POST", "/v1/rooms", full).status == api("POST", "/v1/rooms", iter([full])).status == 201
    for body in full + b" ", iter([full, b" "]), iter([full] * 3):
        assert refusal(api("POST", "/v1/rooms", body)) == "413 too_large: The body is over 64 KiB."
    assert refusal(api("POST", "/v1/rooms", b"", Content_Length=str(10**12))).startswith("413")
    assert refusal(api("POST", "/v1/rooms", gzip.compress(full), Content_Encoding="gzip")).startswith("415")


def test_only_the_description_is_served_without_the_key(api):
    room = api.open_room(order())
    routes = [("POST", "/v1/rooms"), ("GET", f"/v1/rooms/{room}"), ("DELETE", f"/v1/rooms/{room}")]
    for header in None, "Bearer", "Bearer é", f"Bearer {API_KEY[:-1]}", f"Bearer {API_KEY}x", API_KEY:
        for route in *routes, ("GET", "/v1/matches/A"), ("GET", "/nowhere"):
            response = api(*route, Authorization=header)
            assert refusal(response).startswith("401 unauthorized")
            assert response.headers["WWW-Authenticate"] == "Bearer"
    assert api.ok("GET", f"/v1/rooms/{room}", Authorization=f"bearer  {API_KEY} ")["room"] == room
    assert api.ok("GET", "/openapi.json", Authorization=None)["openapi"] == "3.1.0"


def test_unknown_routes_methods_and_ids_are_json_and_the_public_port_has_no_api(nodes, api):
    assert refusal(api("GET", "/v2/rooms")).startswith("404 not_found: There is no route “/v2/rooms”")
    wrong = api("PUT", "/v1/rooms/AAAAA")
    assert refusal(wrong) == "405 method_not_allowed: This route takes DELETE, GET, HEAD, not PUT."
    assert wrong.headers["Allow"] == "DELETE, GET, HEAD"
    for path in "rooms/AAAAAAAA", "rooms/%00%ff", "matches/AAAAAAAAAAAAAA", "matches/z":
        assert refusal(api("GET", f"/v1/{path}")).startswith("404 not_found: There is no such")
    room = api.open_room(order())
    assert nodes[0].get(f"/v1/rooms/{room}", {"Authorization": f"Bearer {API_KEY}"}).status == 404


HEAD = f"POST /v1/rooms HTTP/1.1\r\nHost: x\r\nConnection: close\r\nAuthorization: Bearer {API_KEY}"


@pytest.mark.parametrize(
    "request_",
    [
        "\x16\x03\x01 not HTTP\r\n\r\n",
        f"{HEAD}\x00\r\n\r\n",
        f"{HEAD}{'x' * 9000}\r\n\r\n",
        f"{HEAD}\r\nContent-Length: -1\r\n\r\n",
        f"{HEAD}\r\nTransfer-Encoding: chunked\r\n\r\nzz\r\n",
        f"{HEAD}\r\nExpect: miracles\r\n\r\n",
        HEAD.replace("/v1/rooms", "/\xff") + "\r\n\r\n",
        HEAD.replace("/v1/rooms", "/nowhere") + "\r\nExpect: miracles\r\n\r\n",
        HEAD.replace("POST /v1/rooms", "OPTIONS *") + "\r\n\r\n",
    ],
    ids=range(9),
)
def test_a_broken_request_gets_json_and_its_key_is_not_logged(nodes, api, request_):
    with socket.create_connection(("127.0.0.1", api.port), 30) as connection:
        connection.sendall(request_.encode("latin-1"))
        head, _, body = connection.makefile("rb").read().partition(b"\r\n\r\n")
    assert head.split()[1].startswith(b"4")
    assert json.loads(body).keys() == {"code", "message"}
    assert API_KEY not in nodes[0].log + body.decode()


@pytest.mark.slow
def test_without_redis_it_says_so_and_the_same_key_works_afterwards(stage):
    link = stage.start_link(stage.redis)
    api, body = start_api_node(stage, redis=link.redis_url).api, order()
    link.cut()
    response = api("POST", "/v1/rooms", body, Idempotency_Key="k")
    assert (refusal(response)[:15], response.headers["Retry-After"]) == ("503 unavailable", "1")
    link.heal()
    wait_until(lambda: api("POST", "/v1/rooms", body, Idempotency_Key="k").status == 201)


@pytest.mark.slow
async def test_workers_on_a_cluster_serve_it_and_the_webhook_and_outlive_each_other(stage):
    cluster, receiver = Cluster(stage, Security(), replicas=False), stage.enter_context(Receiver())
    node = start_api_node(stage, "--workers", 2, "--webhook", receiver.url, redis=cluster.url)
    wait_until(lambda: node.metric("sporefield_workers") == 2)
    rooms = [node.api.open_room(order("ada", "bob"), Idempotency_Key=str(n)) for n in range(12)]
    assert len(set(map(shard_of, rooms))) > 3
    next(one for one in node.descendants() if "supervisor.worker" in " ".join(one.cmdline())).kill()
    wait_until(lambda: node.metric("sporefield_worker_restarts_total") == 1)
    assert [node.api.open_room(order("ada", "bob"), Idempotency_Key=str(n)) for n in range(12)] == rooms

    ada, bob = await sign_in(node, "ada"), await sign_in(node, "bob")
    for room in rooms:
        await move_and_resign(bob, await enter(room, ada, bob))
    for room in rooms:
        replay = await replay_of(ada, room)
        assert (await receiver.delivered(replay)).data == node.api.ok("GET", f"/v1/matches/{replay}")
    assert node.interrupt() == 0
    with pytest.raises(ConnectionRefusedError):
        node.api("GET", "/openapi.json")


@pytest.mark.parametrize(
    ("key", "flags", "cause"),
    [
        ("", [], "--api-port needs a key in SPOREFIELD_API_KEY"),
        ("hunter2", ["--workers", 2], "SPOREFIELD_API_KEY is too short"),
        ("hunter2é" * 4, [], "must be printable ASCII"),
    ],
)
@pytest.mark.slow
def test_an_unfit_key_stops_the_start(module_stage, key, flags, cause):
    node = module_stage.start_node(
        "--api-port", free_port(), *flags, env={"SPOREFIELD_API_KEY": key}, wait=False
    )
    assert node.wait() == 1
    assert cause in node.log.splitlines()[-1]
    assert "hunter2" not in node.log


def test_it_listens_on_loopback_and_never_shares_its_port(module_stage, nodes):
    assert f'serving the API host="127.0.0.1" port={nodes[0].api.port}' in nodes[0].log
    second = module_stage.start_node("--api-port", nodes[0].api.port, env=SECRETS, wait=False)
    assert second.wait() == 1
    assert "Try another --api-port" in second.log


async def test_a_reserved_seat_outlasts_leaving_but_a_ban_closes_its_room(nodes, api, module_redis):
    room = api.open_room(order(seats=[{"user": "eve"}, {"ai": "easy"}, {"user": "fay"}]))
    assert api.ok("GET", f"/v1/rooms/{room}")["users"] == ["eve", None, "fay"]
    eve = await sign_in(nodes[0], "eve")
    await eve.ok("join", room=room)
    await eve.ok("leave", room=room)
    assert room in [line["room"] for line in (await eve.ok("my_rooms"))["rooms"]]

    await eve.ok("join", room=room)
    ban = ["players", "ban", "--user", "fay", "--redis", module_redis.url]
    assert (await asyncio.to_thread(CliRunner().invoke, main, ban)).exit_code == 0
    await eve.message(lambda message: message == {"type": "left", "room": room, "reason": "closed"})


async def test_a_wrong_key_and_a_wrong_token_are_each_logged_once_without_their_text(stage):
    node, token = start_api_node(stage), jwt.encode({"sub": "ada"}, "another secret, of over 32 bytes.")
    for _ in range(3):
        assert node.api("GET", "/v1/rooms/ACDEF", Authorization="Bearer mistyped").status == 401
        await (await Wire.connect(node)).error("hello", version=1, jwt=token)
    assert (node.log.count("wrong key"), node.log.count("wrong signature")) == (1, 1)
    assert "mistyped" not in node.log
    assert token not in node.log
