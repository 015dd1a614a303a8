"""The webhook, from real nodes to a real receiver."""

import asyncio
import base64
import ssl
from datetime import datetime

import pytest
from click.testing import CliRunner

from sporefield.cli import main
from sporefield.room.ids import derive_id, shard_of
from sporefield.site.backend import receiver as endpoint
from sporefield.site.backend.webhook import GIVE_UP_SECONDS, LONGEST_PAUSE_SECONDS, pause_ms
from sporefield.store import keys
from sporefield.store.errors import StartupError
from sporefield.store.site.webhooks import MOST_IN_A_SHARD
from tests.faults.topologies import Security
from tests.release.builds import RELEASES, install
from tests.support.back_end import SECRETS, WEBHOOK_SECRET, Receiver, sign_in, webhooks
from tests.support.processes import free_port
from tests.support.site import SHORT, friendly_match, rated_match, replay_of, settled
from tests.support.waiting import async_wait_until
from tests.support.wire import Wire, start_match

NEXT_SECRET = "whsec_" + base64.b64encode(bytes(range(32))).decode()
KINDS = ("delivery", "backlog", "deliveries", "watched")


def start(stage, receiver, *flags, **options):
    return stage.start_node("--webhook", receiver.url, *flags, env=SECRETS, **options)


async def play(node):
    ada, bob = await Wire.open(node), await Wire.open(node)
    return (await friendly_match(ada, bob))[1]


def webhook_keys(redis):
    with redis.client() as client:
        return [key for key in map(bytes.decode, client.scan_iter()) if key.split(":")[2] in KINDS]


@pytest.fixture(scope="module")
def site(module_stage):
    receiver = module_stage.enter_context(Receiver())
    url = receiver.url.replace("//", "//club:hunter%402@") + "?token=letmein"
    env = SECRETS | {
        "SPOREFIELD_WEBHOOK": url,
        "SPOREFIELD_WEBHOOK_SECRET": f"{WEBHOOK_SECRET} {NEXT_SECRET}",
    }
    return module_stage.start_node(env=env), receiver


@pytest.fixture
def node(site):
    return site[0]


@pytest.fixture
def receiver(site):
    site[1].answer = lambda handler: 204
    return site[1]


async def test_a_result_is_signed_and_is_the_summary_with_the_room_and_the_users(
    node, receiver, module_redis
):
    ada, guest = await sign_in(node, "auth0|Ådå", name="Ada <b>"), await Wire.open(node)
    room, replay = await friendly_match(ada, guest, turns=1)
    post = await receiver.delivered(replay)

    summary = (await guest.ok("replay", replay=replay))["summary"]
    seats = [seat | {"user": user} for seat, user in zip(summary["seats"], ["auth0|Ådå", None], strict=True)]
    event = post.verified()
    assert event == post.verified(NEXT_SECRET)
    assert round(datetime.fromisoformat(event.pop("timestamp")).timestamp() * 1000) == summary["ended"]
    assert event == {"type": "match.ended", "data": summary | {"room": room, "seats": seats}}
    assert (post.path, post.headers["content-type"]) == ("/results?token=letmein", "application/json")
    assert post.headers["authorization"] == "Basic " + base64.b64encode(b"club:hunter@2").decode()
    await async_wait_until(lambda: not webhook_keys(module_redis), "the delivery to be forgotten")


def redirect(handler):
    handler.wfile.write(b"HTTP/1.1 307 Go\r\nLocation: /elsewhere\r\nContent-Length: 0\r\n\r\n")


async def test_a_retry_has_the_same_id_and_body_though_a_player_is_deleted_meanwhile(node, receiver):
    receiver.answer = redirect
    ada, bob = await sign_in(node, "leaver", name="Leaver"), await Wire.open(node)
    _, replay = await friendly_match(ada, bob)
    await async_wait_until(lambda: receiver.posts_of(replay), "the first attempt")
    await settled(ada, replay)
    await ada.send("delete_me")

    async def forgotten():
        return (await settled(bob, replay))["seats"][0]["name"] != "Leaver"

    await async_wait_until(forgotten, "the deletion")
    receiver.answer = lambda handler: 204
    assert (await receiver.delivered(replay)).data["seats"][0]["user"] == "leaver"
    assert len({post.body for post in receiver.posts_of(replay)}) == 1
    assert {post.path for post in receiver.posts} == {"/results?token=letmein"}
    assert "a redirect, which is not followed" in node.log
    assert not [word for word in ("hunter", "letmein", WEBHOOK_SECRET[6:]) if word in node.log]


@pytest.mark.slow
async def test_after_a_day_it_is_given_up_and_the_operator_can_list_resend_and_drop(
    node, receiver, module_redis
):
    receiver.answer = lambda handler: 500
    first, second = await play(node), await play(node)
    with module_redis.client() as redis:
        for delivery in map(keys.delivery, (first, second)):
            await async_wait_until(lambda delivery=delivery: redis.hget(delivery, "first"), "a failure")
            redis.hincrby(delivery, "first", -GIVE_UP_SECONDS * 1000)
            assert redis.ttl(delivery) > 0
    await async_wait_until(lambda: node.metric("sporefield_webhook_backlog", state="given_up") == 2)
    assert node.metric("sporefield_webhook_backlog", state="waiting") == 0
    assert node.metric("sporefield_webhook_oldest_seconds") > 0
    lines = (await webhooks(module_redis)).splitlines()[1:]
    assert [line.split()[0] for line in lines] == [first, second]
    assert all("given up" in line and line.endswith("HTTP 500") for line in lines)

    receiver.answer = lambda handler: 204
    assert "Dropped 1 result." in await webhooks(module_redis, "drop", f" MSG_{second.lower()}")
    assert "Queued 1 result," in await webhooks(module_redis, "resend", "--all")
    await receiver.delivered(first)
    await async_wait_until(lambda: not webhook_keys(module_redis))
    assert "No result is waiting" in await webhooks(module_redis, "list")
    assert {post.status for post in receiver.posts_of(second)} == {500}

    await webhooks(module_redis, "resend", f"https://play.example.org/replay/{second}")
    await receiver.delivered(second)
    assert len({post.body for post in receiver.posts_of(second)}) == 1
    assert "No finished match has the id" in await webhooks(module_redis, "resend", "A" * 14, status=1)
    assert "does not have" in await webhooks(module_redis, "drop", "A" * 14, status=1)
    assert "is not the id of a replay" in await webhooks(module_redis, "resend", "?", status=1)
    assert "either" in await webhooks(module_redis, "resend", status=2)


async def test_a_full_backlog_drops_its_oldest_and_says_so(node, receiver, module_redis):
    replays = [derive_id(0, number) for number in range(MOST_IN_A_SHARD + 3)]
    with module_redis.client() as redis:
        with redis.pipeline() as given_up:
            for replay in replays:
                given_up.hset(keys.delivery(replay), mapping={"version": 1, "room": "AAAAA", "body": "{}"})
            given_up.zadd(keys.webhook_backlog(0), {replay: n for n, replay in enumerate(replays)}).execute()
        await async_wait_until(lambda: node.metric("sporefield_webhook_dropped_total") == 3)
        assert redis.zcard(keys.webhook_backlog(0)) == MOST_IN_A_SHARD
        assert [redis.exists(keys.delivery(replay)) for replay in replays[:4]] == [0, 0, 0, 1]

        redis.delete(keys.delivery(replays[3]))  # As when it expires.
        await async_wait_until(lambda: node.metric("sporefield_webhook_dropped_total") == 4)
        redis.delete(keys.webhook_backlog(0), *map(keys.delivery, replays))
    assert "dropped its oldest" in node.log


@pytest.mark.slow
async def test_a_hanging_receiver_holds_up_nothing_and_another_node_takes_over_after_a_crash(stage):
    receiver = stage.enter_context(Receiver())
    receiver.answer = receiver.hang
    node = start(stage, receiver)
    ada, bob = await Wire.open(node), await Wire.open(node)
    replays = [await rated_match(ada, bob) for _ in range(3)]
    await async_wait_until(lambda: receiver.arrivals >= 3, "the attempts")
    assert (await ada.ok("profile"))["ratings"]["sporefield"]["matches"] == 3
    assert receiver.posts == []

    replays.append((await friendly_match(ada, bob))[1])
    node.kill()
    stage.redis.restart()
    receiver.answer = lambda handler: 204
    # Even the match's own record may have expired by the time that a node is back.
    with stage.redis.client() as redis:
        redis.delete(keys.match(replays[-1]))
    start(stage, receiver)
    for replay in replays:
        assert (await receiver.delivered(replay)).verified()["data"]["winners"] == [0]


@pytest.mark.slow
@pytest.mark.timeout(900)
async def test_a_match_that_a_node_of_the_last_release_ends_is_delivered_with_its_room(stage):
    receiver = stage.enter_context(Receiver())
    old, new = stage.start_node(program=install(RELEASES[-1]).program), start(stage, receiver)
    ada, bob = await Wire.open(old), await Wire.open(new)
    dropped, running, room = [await start_match(ada, bob, **SHORT) for _ in range(3)]
    for code in dropped, running, room:
        await bob.act(code, "move", place=0, sacrifice=[])
    await ada.act(room, "resign")
    replay = await replay_of(bob, room)
    await asyncio.to_thread(CliRunner().invoke, main, ["rooms", "close", dropped, "--redis", stage.redis.url])

    with stage.redis.client() as redis:
        watched = {keys.watched_matches(shard_of(code)) for code in (dropped, running, room)}
        for key in watched:  # Their next check need not be waited for.
            redis.zadd(key, dict.fromkeys(redis.zrange(key, 0, -1), 0))
        data = (await receiver.delivered(replay)).data
        assert (data["room"], data["winners"], data["places"]) == (room, [1], None)
        await async_wait_until(lambda: sum(map(redis.zcard, watched)) == 1, "the closed room to be forgotten")
    await ada.act(running, "resign")
    await receiver.delivered(await replay_of(bob, running))


async def test_a_site_without_a_webhook_stores_nothing_for_it(stage):
    node = stage.start_node()
    await play(node)
    await start_match(await Wire.open(node), await Wire.open(node))
    assert webhook_keys(stage.redis) == []


def test_the_pauses_double_up_to_a_limit_and_respect_the_receivers_wish():
    for failures, asked, seconds in (1, 0, 1), (2, 0, 2), (9, 0, 256), (2, 90, 90), (9, 90, 256):
        assert seconds * 1000 <= pause_ms(failures, asked) <= seconds * 1200
    for failures, asked in (200, 0), (1, 10**9):
        assert LONGEST_PAUSE_SECONDS * 1000 <= pause_ms(failures, asked) <= LONGEST_PAUSE_SECONDS * 1200


def raw(*parts, for_ever=b""):
    def answer(handler):
        handler.wfile.write(b"".join(parts))
        while for_ever and not handler.server.closing.wait(0.01):
            handler.wfile.write(for_ever)

    return answer


@pytest.mark.parametrize(
    ("answer", "failure"),
    [
        (raw(b"HTTP/1.1 200 OK\r\n\r\n", for_ever=b"x" * 65536), None),
        (raw(b"HTTP/1.1 200 OK\r\nContent-Encoding: gzip\r\nContent-Length: 3\r\n\r\nabc"), None),
        (raw(b"HTTP/1.1 429 Later\r\nRetry-After: 120\r\n\r\n"), ("HTTP 429", 120)),
        (raw(b"HTTP/1.1 503 Later\r\nRetry-After: Fri, 31 Dec 1999 23:59:59 GMT\r\n\r\n"), ("HTTP 503", 0)),
        (raw(b"HTTP/1.1 200 OK\r\nX: ", for_ever=b"x" * 65536), ("headers are too large", 0)),
        (raw(b"HTTP/1.1 200 OK\r\n", for_ever=b"X: y\r\n" * 999), ("headers are too large", 0)),
        (raw(b"HTTP/1.1 200 OK\r\nX: ", for_ever=b"x"), ("no reply in 1 s", 0)),
        (raw(b"SSH-2.0\r\n\r\n"), ("not HTTP", 0)),
        (raw(), ("closed before a reply", 0)),
    ],
)
async def test_only_the_status_of_a_reply_counts_and_no_reply_can_hold_a_node(answer, failure, monkeypatch):
    if failure and "no reply" in failure[0]:
        monkeypatch.setattr(endpoint, "ATTEMPT_SECONDS", 1)
    with Receiver(answer) as receiver:
        found = await endpoint.Receiver(receiver.url, WEBHOOK_SECRET).post("msg_1", b"{}")
    assert (found is None) if failure is None else (failure[0] in found.cause and found[1] == failure[1]), (
        found
    )


async def test_a_closed_port_and_an_unknown_certificate_are_named(tmp_path):
    async def cause(url):
        return (await endpoint.Receiver(url, WEBHOOK_SECRET).post("msg_1", b"{}")).cause

    assert await cause(f"http://me:pw@127.0.0.1:{free_port()}/") == "connection refused"
    files, tls = Security(tmp_path), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(files.certificate, files.key)
    async with await asyncio.start_server(
        lambda reader, writer: writer.close(), "127.0.0.1", ssl=tls
    ) as server:
        url = f"https://127.0.0.1:{server.sockets[0].getsockname()[1]}/"
        assert await cause(url) == "its certificate is refused: self-signed certificate"


@pytest.mark.parametrize(
    ("url", "secret", "cause"),
    [
        ("hunter2@example.test/hook", WEBHOOK_SECRET, "starts with https://"),
        ("ftp://me:hunter2@example.test", WEBHOOK_SECRET, "starts with https://"),
        ("https:///hunter2", WEBHOOK_SECRET, "whole URL"),
        ("https://me:hunter2@example.test:99999", WEBHOOK_SECRET, "host or a port"),
        ("https://me:hunter2/x@example.test", WEBHOOK_SECRET, "host or a port"),
        ("https://[hunter2", WEBHOOK_SECRET, "host or a port"),
        ("https://example..test/hunter2", WEBHOOK_SECRET, "host or a port"),
        ("https://me:hunter2€@example.test", WEBHOOK_SECRET, "ASCII"),
        ("https://example.test", None, "needs a secret"),
        ("https://example.test", "hunter2" * 8, "must start with whsec_"),
        ("https://example.test", "whsec_" + "hunter2!" * 8, "must be base64"),
        ("https://example.test", "whsec_" + "hunter2é" * 8, "must be base64"),
        ("https://example.test", "whsec_hunter22", "too short"),
    ],
)
def test_a_bad_setting_is_named_and_not_quoted(url, secret, cause):
    with pytest.raises(StartupError, match=cause) as refusal:
        endpoint.Receiver(url, secret)
    assert "hunter2" not in str(refusal.value)


def test_a_url_and_a_secret_are_taken_as_people_paste_them():
    assert endpoint.Receiver(" HTTPS://Bücher.example.test/a b\n", f" {NEXT_SECRET.rstrip('=')}\r\n")


def test_a_bad_setting_stops_the_start_in_one_line(stage):
    node = stage.start_node("--webhook", "http://me:hunter2@127.0.0.1/", wait=False)
    assert node.wait() == 1
    assert "SPOREFIELD_WEBHOOK_SECRET" in node.log.splitlines()[-1]
    assert "hunter2" not in node.log
