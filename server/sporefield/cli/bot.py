"""`sporefield bot`."""

import asyncio
import logging
import signal
from collections.abc import Awaitable
from contextlib import closing, suppress

import click

from sporefield.arena.bot_file import BotFault, BotFile, BotProcess
from sporefield.arena.live import LiveBot
from sporefield.arena.serving import ServedBot
from sporefield.arena.token_file import BadTokenFile, TokenFile
from sporefield.cli.game_options import named_game, time_limit_option
from sporefield.client import Client, ClientError
from sporefield.client.address import read_address
from sporefield.protocol.messages import NO_GUESTS
from sporefield.protocol.requests import MAX_BOT_ROOMS
from sporefield.room.text import MAX_NAME

LEAVING_SECONDS = 3
ROOMS = 8


@click.command("bot")
@click.argument("file")
@click.option("--join", "link", metavar="LINK", help="Play in the room that has this invite link.")
@click.option("--serve", "url", metavar="URL", help="Stay online at this server, for any host to seat.")
@click.option("--token-file", metavar="FILE", help="With --serve: keeps the bot's identity. Made if missing.")
@click.option(
    "--jwt-file", metavar="FILE", help="Sign in with the JWT in this file, in place of --token-file."
)
@click.option(
    "--game", metavar="ID", help="With --serve: the game. By default, the built-in competitive one."
)
@click.option(
    "--rooms",
    type=click.IntRange(1, MAX_BOT_ROOMS),
    help=f"With --serve: the most rooms to play in at once. By default, {ROOMS}.",
)
@click.option("--name", help="The bot's name in the room. By default, the file's.")
@click.option(
    "--matches", "-n", type=click.IntRange(1), help="With --join: leave after this many. By default, stay."
)
@time_limit_option
def command(
    file: str,
    link: str | None,
    url: str | None,
    token_file: str | None,
    jwt_file: str | None,
    game: str | None,
    rooms: int | None,
    name: str | None,
    matches: int | None,
    time_limit: float,
) -> None:
    """Seat a bot in a live room, or keep it online for hosts to seat.

    FILE is a Python file that defines move(view); FILE:FUNCTION names another function. The bot readies up
    and accepts rematches by itself. Ctrl-C stops it.
    """
    if (link is None) == (url is None):
        raise click.UsageError("Give either --join LINK, or --serve URL with --token-file FILE.")
    if url is not None and (bool(token_file) == bool(jwt_file) or matches):
        raise click.UsageError(
            "--serve needs --token-file FILE or else --jwt-file FILE, and takes no --matches."
        )
    if link is not None and (token_file or game or rooms):
        raise click.UsageError("--token-file, --game and --rooms go with --serve, not with --join.")
    logging.basicConfig(format="%(message)s")
    logging.getLogger("sporefield.client").setLevel(logging.INFO)
    try:
        if link is not None and read_address(link).room is None:
            raise click.ClickException(
                "Give the room's whole invite link, such as http://localhost:8765/r/ACDEF."
            )
        found = BotFile.read(file)
        name = name or found.path.stem[:MAX_NAME]
        jwt = TokenFile(jwt_file).read_jwt if jwt_file else None
        if jwt:
            jwt()  # A fault in the file shows now, before any connection.
        client = Client(link or url or "", name=name, jwt=jwt, bot=True, patience=None)
        with closing(BotProcess(found)) as bot:
            bot.load()
            if url is not None:
                bot.close()  # The file loads. Each room will have a process of its own.
                served = ServedBot(
                    client, found, game or named_game(None).id, rooms or ROOMS, time_limit, click.echo
                )
                _run(_serve(client, served, TokenFile(token_file) if token_file else None))
            else:
                _run(_play(client, bot, matches, time_limit))
    except BotFault as fault:
        raise click.ClickException(f"{file} {fault}.") from None
    except BadTokenFile as fault:
        raise click.ClickException(f"{token_file or jwt_file} {fault}.") from None
    except ClientError as error:
        advice = " Give the bot a JWT with --jwt-file." if error.message == NO_GUESTS else ""
        raise click.ClickException(error.message + advice) from None


def _run(work: Awaitable[None]) -> None:
    """Until it ends, or Ctrl-C or SIGTERM cancels it."""

    async def run() -> None:
        if task := asyncio.current_task():
            with suppress(NotImplementedError):
                asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, task.cancel)
        await work

    with suppress(KeyboardInterrupt, asyncio.CancelledError):
        asyncio.run(run())


async def _serve(client: Client, bot: ServedBot, tokens: TokenFile | None) -> None:
    client.token = known = tokens.read() if tokens else None
    try:
        await client.connect()
    except ClientError as error:
        if known and error.code == "forbidden" and error.message != NO_GUESTS:
            raise BadTokenFile(
                "holds a token that this server does not know, or has banned. Remove it to start afresh"
            ) from None
        raise
    async with client:
        if tokens and not known and client.token:
            tokens.write(client.token)
        await bot.serve()


async def _play(client: Client, bot: BotProcess, matches: int | None, time_limit: float) -> None:
    async with client:
        room = await client.join()
        click.echo(f"{client.name} sits in seat {room.seat} of the room {room.code}.")
        try:
            await LiveBot(room, bot, time_limit, click.echo).play(matches)
        except ClientError as error:
            if room.left != "closed":
                raise
            click.echo(error.message)
        finally:
            # Frees the thread that may be waiting for a move, which asyncio would wait for in turn.
            bot.retire()
            if not room.left:
                with suppress(ClientError, TimeoutError):
                    await asyncio.wait_for(room.leave(), LEAVING_SECONDS)
