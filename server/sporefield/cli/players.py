"""`sporefield players`."""

import unicodedata

import click

from sporefield.cli import terminal
from sporefield.cli.operator import store_options, with_store
from sporefield.config import DAY
from sporefield.engine import Refused
from sporefield.room.catalog import known_game_ids
from sporefield.room.ids import read_id
from sporefield.room.text import clean_name, quoted
from sporefield.site.players.accounts import Accounts
from sporefield.site.rooms import memberships
from sporefield.store.client.store import Store
from sporefield.store.site import matches, notices, player_changes, players, scan
from sporefield.store.site.players import StoredPlayer
from sporefield.store.site.ratings import Ladder

LATEST_MATCHES = 5

_user_option = click.option("--user", is_flag=True, help="PLAYER is a user's `sub`, whatever it looks like.")


@click.group("players")
@store_options
def command(**options: object) -> None:
    """Find, show, ban and rename players.

    PLAYER is an id, as `find` and `rooms show` print it, or the exact `sub` of a user who signs in.
    """


@command.command()
@click.argument("name", nargs=-1)
@click.option("--banned", is_flag=True, help="Only those who are banned.")
@with_store
async def find(store: Store, name: tuple[str, ...], banned: bool) -> None:
    """List the players whose name or `sub` contains NAME, whatever its case, spaces and accents."""
    wanted = _plain("".join(name))
    found = {
        stored.player: stored
        async for stored in scan.all_players(store)
        if any(wanted in _plain(text) for text in (stored.name, stored.user or ""))
        and (stored.banned or not banned)
    }
    if not found:
        raise Refused("No player fits that.")
    ordered = sorted(found.values(), key=lambda stored: _plain(stored.name))
    heading = ["Player", "Status", "Name", "User" if any(one.user for one in ordered) else ""]
    terminal.table([heading, *([one.player, _status(one), one.name, one.user or ""] for one in ordered)])


@command.command()
@click.argument("player")
@_user_option
@with_store
async def show(store: Store, player: str, user: bool) -> None:
    """Show a player's name, rooms, ratings and latest replays."""
    stored = await _known(store, player, user)
    rooms = [machine.state.code for machine in await memberships.rooms_of(store, stored.player)]
    latest = await matches.history(store, stored.player, None, LATEST_MATCHES)
    rows = [
        ["Player", stored.player],
        ["Name", stored.name],
        *([["User", stored.user]] if stored.user else []),
        ["Status", _status(stored)],
        ["Rooms", ", ".join(rooms) or "none"],
        ["Latest replays", ", ".join(map(matches.replay_at, latest)) or "none"],
    ]
    for game in known_game_ids():
        if found := await Ladder(store, game).rank(stored.player):
            rating, rank = found
            rows.append(
                [f"Rating in {game}", f"{rating.points} (matches: {rating.matches}, rank: {rank or 'none'})"]
            )
    terminal.table(rows)


@command.command()
@click.argument("player")
@_user_option
@with_store
async def ban(store: Store, player: str, user: bool) -> None:
    """Disconnect a player, take them out of rooms and leaderboards, and refuse their tokens.

    With --user, it also bans a user who has never signed in.
    """
    accounts = Accounts(store)
    if user and (await players.read(store, await accounts.player_of(player))).deleted:
        await accounts.ensure(player, None, DAY)
        terminal.say(f"The user {quoted(player)} has no player here yet. Check the spelling; case matters.")
    stored = await _known(store, player, user)
    await _change(store, stored, "ban")
    terminal.say(f"Banned {_who(stored)}.")


@command.command()
@click.argument("player")
@_user_option
@with_store
async def unban(store: Store, player: str, user: bool) -> None:
    """Let a banned player back in, with their history and rating."""
    stored = await _known(store, player, user)
    await _change(store, stored, "unban")
    terminal.say(f"Unbanned {_who(stored)}.")


@command.command()
@click.argument("player")
@click.argument("name", nargs=-1, required=True)
@_user_option
@with_store
async def rename(store: Store, player: str, name: tuple[str, ...], user: bool) -> None:
    """Change a player's name, in their open tabs and rooms too."""
    wanted = clean_name(" ".join(name).encode(errors="replace").decode())
    stored = await _known(store, player, user)
    await _change(store, stored, "rename", wanted)
    terminal.say(f"Renamed {stored.player} from {stored.name} to {wanted}.")


@command.command("sign-out")
@click.argument("player")
@_user_option
@with_store
async def sign_out(store: Store, player: str, user: bool) -> None:
    """End all of a user's sign-ins now, even in a match. A valid JWT lets them back in."""
    stored = await _known(store, player, user)
    if stored.user is None:
        raise Refused(f"{_who(stored)} is a guest, and has not signed in.")
    await _change(store, stored, "sign_out")
    terminal.say(f"Signed out {_who(stored)}.")


async def _known(store: Store, typed: str, is_user: bool) -> StoredPlayer:
    if not is_user and (player := read_id(typed)):
        stored = await players.read(store, player)
        if not stored.deleted:
            return stored
    stored = await players.read(store, await Accounts(store).player_of(typed))
    if stored.deleted:
        raise Refused(
            f"No player has the {'sub' if is_user else 'id'} {quoted(typed)}. "
            "Look for one with `sporefield players find NAME`. "
            "To ban a user who has not signed in, use `sporefield players ban --user SUB`."
        )
    return stored


async def _change(store: Store, stored: StoredPlayer, kind: player_changes.Kind, name: str = "") -> None:
    """Running nodes do the rest; if there is none, the next one to start does."""
    if not await player_changes.change(store, stored.player, kind, name):
        raise Refused("That player has just been deleted.")
    await notices.announce(store, notices.PlayerChanged(stored.player))


def _who(stored: StoredPlayer) -> str:
    return f"{stored.player} ({stored.name}{f', the user {stored.user}' if stored.user else ''})"


def _status(stored: StoredPlayer) -> str:
    return "banned" if stored.banned else "welcome"


def _plain(name: str) -> str:
    letters = unicodedata.normalize("NFKD", name).casefold()
    return "".join(c for c in letters if unicodedata.category(c) not in ("Mn", "Cf") and not c.isspace())
