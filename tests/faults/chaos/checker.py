"""Compares what every client sent and was told with what Redis holds."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import msgspec

from sporefield.client.room import apply_patch
from sporefield.engine import Refused
from sporefield.engine.views import plain
from sporefield.replay.playback import replay
from sporefield.room.halted import restore_room
from sporefield.room.tape import MatchRecord, read_tape
from sporefield.store import keys
from sporefield.store.rooms.entries import read_entries
from tests.faults.fickle import SECRET_WORDS

LOST = "acknowledged, but not stored"
TWICE = "applied twice"
REFUSED = "wrongly refused, or refused but applied"
SEQUENCE = "gap or repeat in seq"
UNTRUE = "told what is not in the log"
SECRET = "secret told early"
UNFINISHED = "match not finished"
REPLAY = "differs from its replay"
UNANSWERED = "a healthy room was not answered"
UNTOLD = "a failed game's player was not told, or could not leave"
TURN = "a turn was lost to a fault of ours"
TRACEBACK = "a traceback that no game caused"
UNDELIVERED = "an ended match never reached the webhook"
MISREPORTED = "the webhook was told what is not stored"

RECOVERY_SECONDS = 5
"""For a node to find its store again after an outage."""

ROOM_EVENTS = ("joined", "left", "host_changed", "match_start", "resigned", "paused", "chat", "room.")
SHOWN_OF_A_SEALED_MOVE = [["waiting"], ["match", "moved"], ["match", "my_move"]]


class Finding(NamedTuple):
    kind: str
    room: str | None
    detail: str


@dataclass
class Stored:
    log: list[dict]
    view: dict | None
    """A watcher's, from the snapshot."""
    record: MatchRecord | None = None
    tape: bytes = b""

    def entry(self, seq):
        return next((entry for entry in self.log if entry["seq"] == seq), None)

    def events(self, *kinds):
        return [event for entry in self.log for event in entry["events"] if event["kind"] in kinds]


def load(redis, code):
    with redis.pipeline() as both:
        log, snapshot = both.lrange(keys.log(code), 0, -1).hget(keys.room(code), "snapshot").execute()
    stored = Stored(
        [plain(msgspec.structs.asdict(entry)) for entry in read_entries(log)],
        restore_room(snapshot).sight(None, 0) if snapshot else None,
    )
    if stored.view and (outcome := stored.view["outcome"]):
        record = redis.get(keys.match(outcome["replay"]))
        stored.record = record and msgspec.msgpack.decode(record, type=MatchRecord)
        stored.tape = redis.get(keys.tape(outcome["replay"])) or b""
    return stored


def check(matches, redis):
    """Every finding, and the stored rooms by code. The clients must stand still meanwhile."""
    codes = {key.decode().rpartition(":")[2] for key in redis.scan_iter("*:room:*", count=1000)}
    rooms = {code: load(redis, code) for code in codes}
    created = Counter(stored.log[0]["key"] for stored in rooms.values() if stored.log)
    findings = []
    for match in matches:
        if created[match.create_key] > 1:
            findings.append(Finding(TWICE, match.code, "one create made several rooms"))
        stored = rooms.get(match.code, Stored([], None))
        findings += [Finding(kind, match.code, detail) for kind, detail in _check_match(match, stored)]
    return findings, rooms


def check_neighbours(neighbours, store):
    findings = [Finding(UNTOLD, *untold) for untold in neighbours.untold]
    for asked in owed_answers(neighbours, store):
        if asked.answer != "ok":
            findings.append(Finding(UNANSWERED, asked.room, f"{asked.answer}, at {asked.start:.1f}"))
    return findings


def owed_answers(neighbours, store):
    """The healthy rooms' requests, less those whose own shard was out."""
    return [
        one for one in neighbours.asked if not store.is_out(one.room, one.start - RECOVERY_SECONDS, one.end)
    ]


def check_logs(nodes):
    tracebacks = (
        text for node in nodes for text in re.findall(r"^Traceback.*\n(?: .*\n)+(.*)", node.log, re.M)
    )
    return [Finding(TRACEBACK, None, text) for text in tracebacks if SECRET_WORDS not in text]


def _check_match(match, stored):
    if match.code and not stored.log:
        yield LOST, "the room"
    yield from _check_log(stored)
    if match.direct:
        yield from _check_turns(match, stored)
    last_views = []
    for witness in match.witnesses:
        for sent in witness.sent:
            yield from _check_request(witness.player, sent, stored)
        last_views.append((yield from _check_messages(witness, stored)))
    if match.failure or not stored.record:
        yield UNFINISHED, match.failure or f"it stands at {stored.view and stored.view['phase']}"
    elif not all(view and view["outcome"] for view in last_views):
        yield UNFINISHED, "a client never heard of its end"
    else:
        yield from _check_replay(stored, [stored.view, *last_views])


def _check_log(stored):
    parent = 0
    for seq, entry in enumerate(stored.log, 1):
        if (entry["seq"], entry["parent"]) != (seq, parent):
            yield SEQUENCE, f"entry {seq} of the log, with seq {entry['seq']}, does not follow the one before"
            break
        parent = entry["commit"]
    for text, count in Counter(said["text"] for said in stored.events("chat")).items():
        if count > 1:
            yield TWICE, f"the line “{text}”"


def _check_turns(match, stored):
    skipped = {witness.player: witness.skipped for witness in match.witnesses}
    for before, entry in pairwise(stored.log):
        for seat in (event["seat"] for event in entry["events"] if event["kind"] == "timed_out"):
            if before["phase_id"] not in skipped.get(stored.view["seats"][seat]["player"], ()):
                yield TURN, f"seat {seat} timed out at {entry['seq']}"


def _check_request(player, sent, stored):
    applied = [entry["seq"] for entry in stored.log if (entry["player"], entry["key"]) == (player, sent.key)]
    if len(applied) > 1:
        yield TWICE, f"{sent} is at {applied}"
    if not set(sent.acknowledged) <= set(applied):
        yield LOST, f"{sent} is at {applied}"
    elif sent.acknowledged and sent.action["type"] == "move":
        yield from _check_played(player, sent, stored)
    # Bots send only legal actions. But one may be too late, and a start may find a guest offline.
    too_early = (sent.action["type"], sent.refused) == ("start", "illegal_action")
    if sent.refused and (applied or not (too_early or _came_late(sent, stored))):
        yield REFUSED, f"{sent} is at {applied}"


def _came_late(sent, stored):
    return sent.refused == "stale_phase" and stored.log and stored.log[-1]["phase_id"] != sent.phase_id


def _check_played(player, sent, stored):
    """The move that was acknowledged is the one that the turn was resolved with."""
    seat = next(index for index, seat in enumerate(stored.view["seats"]) if seat["player"] == player)
    move = {name: sent.action[name] for name in ("place", "sacrifice")}
    later = (e for e in stored.log if e["seq"] >= sent.acknowledged[0] and e["phase_id"] != sent.phase_id)
    for event in next(later, {"events": []})["events"]:
        if event["kind"] == "reveal" and event["moves"][seat] != move:
            yield LOST, f"{sent} was revealed as {event['moves'][seat]}"


def _check_messages(witness, stored):
    """Returns the view that the client ended with."""
    view, seq = None, 0
    for message in witness.told:
        if message["type"] == "left":
            yield UNTRUE, f"{witness.player} was sent away: {message['reason']}"
            continue
        entry, before, update = stored.entry(message["seq"]), view, message["type"] == "update"
        if entry is None or any(entry[name] != message[name] for name in _shared_fields(update)):
            yield UNTRUE, f"{witness.player} got {message['type']} {message['seq']}"
        elif update and message["patch"] != entry["patch"] + entry["private"].get(witness.player, []):
            yield UNTRUE, f"{witness.player} got another patch for {message['seq']}"
        if message["seq"] < seq or (update and (view is None or message["seq"] != seq + 1)):
            yield SEQUENCE, f"{witness.player} got {message['type']} {message['seq']} after {seq}"
            return None
        view, seq = apply_patch(view, message["patch"]) if update else message["view"], message["seq"]
        if leak := _foreign_move(witness, message, view) or (update and _early_news(message, before, view)):
            yield SECRET, f"{witness.player} got {leak} in {message['type']} {seq}"
    return view


def _shared_fields(update):
    return ("commit", "phase", "phase_id", "deadline", *(["events"] if update else []))


def _foreign_move(witness, message, view):
    """Judged from what the client itself sent, so it holds even if the log has the same leak."""
    shown = view["match"] and view["match"].get("my_move")
    own = [sent.action for sent in witness.sent if sent.phase_id == message["phase_id"]]
    return "a move that is not its own" if shown and {"type": "move", **shown} not in own else None


def _early_news(update, before, view):
    events = update["events"]
    kinds = {event["kind"] for event in events}
    if any(event.keys() != {"kind", "seat"} for event in events if event["kind"] == "moved"):
        return "more than the seat of a move"
    if "reveal" in kinds:
        done = {
            *before["match"]["moved"],
            *(e["seat"] for e in events if e["kind"] in ("moved", "timed_out")),
        }
        if any(index not in done and not seat["resigned"] for index, seat in enumerate(view["seats"])):
            return "the reveal before every seat had moved"
    elif "moved" in kinds and (
        kinds != {"moved"} or any(path not in SHOWN_OF_A_SEALED_MOVE for path, _ in update["patch"])
    ):
        return "the effects of a sealed move"
    return None


def _check_replay(stored, views):
    try:
        steps = list(replay(stored.record, read_tape(stored.tape, stored.record.steps)))
    except (Refused, msgspec.DecodeError) as error:
        yield REPLAY, str(error)
        return
    if _of_play(plain(change.events) for _, change in steps) != _of_play(e["events"] for e in stored.log):
        yield REPLAY, "its events"
    board = steps[-1][0].sight(None, 0)["match"]
    if any(view["match"] != board for view in views):
        yield REPLAY, "its last board"


def _of_play(batches):
    return [event for events in batches for event in events if not event["kind"].startswith(ROOM_EVENTS)]
