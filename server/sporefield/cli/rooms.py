"""`sporefield rooms`."""

import json

import click

from sporefield.cli import terminal
from sporefield.cli.operator import store_options, with_store
from sporefield.config import Config
from sporefield.engine import Refused
from sporefield.engine.snapshot import UnreadableSnapshot
from sporefield.room.halted import HaltedMachine, restore_room
from sporefield.room.ids import read_id, shard_of
from sporefield.room.machine import RoomMachine
from sporefield.room.state import Seat
from sporefield.room.view import listing
from sporefield.service.refusals import no_such_room
from sporefield.service.rooms.jobs import ChangeJob
from sporefield.service.rooms.registry import Rooms
from sporefield.service.tasks import Tasks
from sporefield.store.client.store import Store
from sporefield.store.rooms import damaged, leases, reads
from sporefield.store.site import scan


@click.group("rooms", invoke_without_command=True)
@store_options
@click.pass_context
def command(context: click.Context, /, **options: object) -> None:
    """List, show and close rooms. By itself it lists them."""
    if context.invoked_subcommand is None:
        context.invoke(list_rooms, **options)


@command.command("list")
@with_store
async def list_rooms(store: Store) -> None:
    """List every room, the private ones too, newest first."""
    rows: dict[str, tuple[int, list[object]]] = {}
    async for codes in scan.room_codes(store):
        for code, snapshot in zip(codes, await reads.snapshots(store, codes), strict=True):
            if snapshot is not None:
                rows[code] = _row(code, snapshot)
    if not rows:
        terminal.say("There are no rooms.")
        return
    newest = [row for _, row in sorted(rows.values(), key=lambda entry: -entry[0])]
    terminal.table([["Room", "Game", "Status", "Access", "Online", "Opened", "Seats"], *newest])


@command.command()
@click.argument("room")
@click.option("--json", "as_json", is_flag=True, help="Print the whole view that a watcher has, as JSON.")
@with_store
async def show(store: Store, room: str, as_json: bool) -> None:
    """Show a room's people and settings. ROOM is a code or an invite link. Sealed moves stay sealed."""
    try:
        machine = await _open(store, room)
    except UnreadableSnapshot as error:
        raise Refused(f"This release cannot open the room: {error}. `rooms close` erases it.") from None
    now = await leases.site_time(store, shard_of(machine.state.code))
    if as_json:
        click.echo(json.dumps(machine.sight(None, now), default=bytes.hex))
        return
    state, deadline = machine.state, machine.position.deadline
    terminal.table(
        [
            ["Room", f"{state.code} ({_access(machine)})"],
            ["Game", state.game],
            ["Settings", terminal.settings_line(state.settings)],
            ["Phase", "/".join(machine.position.phase)],
            ["Clock", "none" if deadline is None else f"{max(0, deadline - now) // 1000} s left"],
            ["Opened", terminal.when(state.created)],
            ["Last active", terminal.when(state.active_at)],
            *([["Halted by", machine.cause]] if isinstance(machine, HaltedMachine) else []),
        ]
    )
    people: list[list[object]] = [["Seat", "Player", "Status", "Name"]]
    for index, seat in enumerate(state.seats):
        people.append(
            [index, seat.player, _status(machine, index, seat), seat.name]
            if seat
            else [index, "", "free", ""]
        )
    for player, member in state.members.items():
        if state.seat_of(player) is None:
            people.append(["", player, "host, watching" if player == state.host else "watching", member.name])
    click.echo()
    terminal.table(people)


@command.command()
@click.argument("room")
@with_store
async def close(store: Store, room: str) -> None:
    """Close a room and tell everyone in it. A match in progress is dropped, with no result or replay."""
    code, tasks = _code(room), Tasks()
    try:
        await _open(store, room)
        job = ChangeJob(lambda machine, now: machine.close(now), action="close")
        await Rooms(store, tasks, Config(redis=str(store.url))).run(code, job)
    except UnreadableSnapshot:
        await damaged.erase(store, code)
    finally:
        await tasks.close()
    terminal.say(f"Closed {code}.")


def _code(typed: str) -> str:
    if (code := read_id(typed)) is None:
        raise no_such_room()
    return code


async def _open(store: Store, room: str) -> RoomMachine:
    (snapshot,) = await reads.snapshots(store, [_code(room)])
    if snapshot is None:
        raise no_such_room()
    return restore_room(snapshot)


def _row(code: str, snapshot: bytes) -> tuple[int, list[object]]:
    try:
        machine = restore_room(snapshot)
    except UnreadableSnapshot as error:
        return 0, [code, "", "unreadable", "", "", "", error]
    state, listed = machine.state, listing(machine.room)
    online = sum(bool(member.nodes) for member in state.members.values())
    opened, names = terminal.when(state.created), ", ".join(listed.names)
    status = "halted" if isinstance(machine, HaltedMachine) else listed.status
    return state.created, [code, state.game, status, _access(machine), online, opened, names]


def _access(machine: RoomMachine) -> str:
    return "private" if machine.state.private else "public"


def _status(machine: RoomMachine, index: int, seat: Seat) -> str:
    marks = {
        "host": seat.player == machine.state.host,
        "online" if seat.online else "offline": seat.person,
        "bot": seat.bot,
        f"AI {seat.ai}": seat.ai is not None,
        "resigned": seat.resigned,
        "eliminated": machine.state.is_eliminated(seat),
        "to move": index in machine.waiting,
    }
    return ", ".join(mark for mark, holds in marks.items() if holds)
