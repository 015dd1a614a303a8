"""`sporefield webhooks`."""

import click

from sporefield.cli import terminal
from sporefield.cli.operator import store_options, with_store
from sporefield.engine import Refused
from sporefield.room.ids import read_id, shard_of
from sporefield.room.text import quoted
from sporefield.store.client.store import Store
from sporefield.store.rooms import leases
from sporefield.store.site import webhooks

_replays = click.argument("replays", metavar="[REPLAY]...", nargs=-1)
_everything = click.option("--all", "everything", is_flag=True, help="The whole backlog.")


@click.group("webhooks", invoke_without_command=True)
@store_options
@click.pass_context
def command(context: click.Context, /, **options: object) -> None:
    """List, resend and drop the results that the webhook has not delivered. By itself it lists them.

    REPLAY is a match's replay id, its link or its webhook-id.
    """
    if context.invoked_subcommand is None:
        context.invoke(list_backlog, **options)


@command.command("list")
@with_store
async def list_backlog(store: Store) -> None:
    """List the results that are not delivered yet, oldest first."""
    lines = await webhooks.backlog(store)
    if not lines:
        terminal.say("No result is waiting for the webhook.")
        return
    rows: list[list[object]] = [["Replay", "Room", "Since", "Attempts", "Next attempt", "Last failure"]]
    for made, delivery, due in lines:
        next_attempt = "given up" if due is None else terminal.when(due, seconds=True)
        rows.append(
            [
                delivery.replay,
                delivery.room,
                terminal.when(made, seconds=True),
                delivery.attempts,
                next_attempt,
                delivery.failure,
            ]
        )
    terminal.table(rows)


@command.command()
@_replays
@_everything
@with_store
async def resend(store: Store, replays: tuple[str, ...], everything: bool) -> None:
    """Send results again now, and retry them for another day. It also takes a match that was delivered."""
    chosen = await _chosen(store, replays, everything)
    times = {shard: await leases.site_time(store, shard) for shard in set(map(shard_of, chosen))}
    missing = [one for one in chosen if not await webhooks.resend(store, one, times[shard_of(one)])]
    if (queued := len(chosen) - len(missing)) or everything:
        terminal.say(f"Queued {_results(queued)}, for any node that has --webhook to send.")
    if missing and not everything:
        raise Refused(f"No finished match has the id {', '.join(missing)}.")


@command.command()
@_replays
@_everything
@with_store
async def drop(store: Store, replays: tuple[str, ...], everything: bool) -> None:
    """Take results out of the backlog without delivering them."""
    chosen = await _chosen(store, replays, everything)
    missing = [one for one in chosen if not await webhooks.forget(store, one)]
    terminal.say(f"Dropped {_results(len(chosen) - len(missing))}.")
    if missing and not everything:
        raise Refused(f"The backlog does not have {', '.join(missing)}.")


async def _chosen(store: Store, typed: tuple[str, ...], everything: bool) -> list[str]:
    if bool(typed) == everything:
        raise click.UsageError("Give either the ids of replays or --all.")
    if everything:
        return [line.delivery.replay for line in await webhooks.backlog(store)]
    return list(dict.fromkeys(map(_replay, typed)))


def _replay(typed: str) -> str:
    if (replay := read_id(typed.strip().lower().removeprefix("msg_"))) is None:
        raise Refused(f"{quoted(typed)} is not the id of a replay.")
    return replay


def _results(count: int) -> str:
    return "1 result" if count == 1 else f"{count} results"
