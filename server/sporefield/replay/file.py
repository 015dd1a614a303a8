"""A finished match as a JSON file. docs/reference/replays.md describes the format."""

from collections.abc import Sequence
from typing import Annotated, Any

import msgspec
from msgspec import Meta

from sporefield.engine import Budget, Refused
from sporefield.replay.json_text import damaged, read_json
from sporefield.replay.playback import encode_frames
from sporefield.room.catalog import complete_settings, find_game, stored_settings
from sporefield.room.options import read_options
from sporefield.room.state import Entrant
from sporefield.room.tape import MAX_STEPS, RECORD_VERSION, MatchRecord, SeatDeparture, Status, Step
from sporefield.room.text import clean_name
from sporefield.room.validation_text import in_players_words

FORMAT = "sporefield-replay"
FILE_VERSION = 1

Milliseconds = Annotated[int, Meta(ge=0, le=10**13)]
Word = Annotated[str, Meta(max_length=200)]


class FileSeat(msgspec.Struct):
    name: str
    person: bool = True
    bot: bool = False
    ai: Word | None = None
    online: bool = True


class FileStatus(msgspec.Struct, kw_only=True):
    ai: Word | None = None
    online: bool
    ready: bool
    resigned: bool


class FileStep(msgspec.Struct, omit_defaults=True):
    at: Milliseconds
    seat: int | None = None
    action: Any = None
    status: FileStatus | None = None
    pause: Milliseconds | None = None
    departure: SeatDeparture | None = None


class ReplayFile(msgspec.Struct, kw_only=True):
    """Fields that it does not know are ignored, so a later release can add some without a new version."""

    format: str
    version: int
    game: Word
    game_version: Annotated[int, Meta(ge=1)]
    settings: dict[str, Any]
    seats: Annotated[list[FileSeat], Meta(min_length=1, max_length=100)]
    seed: Annotated[int, Meta(ge=0)]
    started: Milliseconds
    rated: bool = False
    winners: Annotated[list[int], Meta(max_length=100)]
    reason: Word
    aborted: bool = False
    departures: Annotated[list[Word | None], Meta(max_length=100)] = []
    places: Annotated[list[int], Meta(max_length=100)] | None = None
    scores: Annotated[list[int | float], Meta(max_length=100)] | None = None
    options: Annotated[list[dict[str, Any]], Meta(max_length=100)] | None = None
    steps: Annotated[list[FileStep], Meta(max_length=MAX_STEPS)]


def write_file(record: MatchRecord, steps: Sequence[Step]) -> str:
    """One line for each seat and step. It names no player id, room or replay link."""
    file = ReplayFile(
        format=FORMAT,
        version=FILE_VERSION,
        game=record.game,
        game_version=record.game_version,
        settings=record.settings,
        seats=msgspec.convert(record.entrants, list[FileSeat], from_attributes=True),
        seed=record.seed,
        started=record.started,
        rated=record.rated,
        winners=record.winners,
        reason=record.reason,
        aborted=record.aborted,
        departures=record.departures,
        places=record.places,
        scores=record.scores,
        options=record.options or None,
        steps=msgspec.convert(steps, list[FileStep], from_attributes=True),
    )
    fields = []
    for name, value in msgspec.structs.asdict(file).items():
        if name in ("seats", "steps"):
            fields.append(f'  "{name}": [\n' + ",\n".join(f"    {_line(item)}" for item in value) + "\n  ]")
        elif value is not None and (record.departures or name not in ("aborted", "departures")):
            fields.append(f'  "{name}": {_line(value)}')
    return "{\n" + ",\n".join(fields) + "\n}\n"


def read_file(data: bytes) -> tuple[MatchRecord, list[Step]]:
    """Checks its form, but not yet its moves. Raises `Refused` with the cause."""
    file = _checked(read_json(data))
    try:
        game = find_game(file.game).at_version(file.game_version)
        options = [read_options(game, picked) for picked in file.options or ()]
        settings = stored_settings(game, complete_settings(game, file.settings))
        entrants = [Entrant("", clean_name(s.name), s.person, s.bot, s.ai, s.online) for s in file.seats]
    except Refused as refusal:
        raise damaged(f"This replay cannot be opened. {refusal}") from None
    record = MatchRecord(
        version=RECORD_VERSION,
        replay="",
        game=game.id,
        game_version=file.game_version,
        settings=settings,
        entrants=entrants,
        seed=file.seed,
        started=file.started,
        ended=file.started + (file.steps[-1].at if file.steps else 0),
        winners=file.winners,
        reason=file.reason,
        rated=file.rated,
        steps=len(file.steps),
        departures=file.departures,
        aborted=file.aborted and bool(file.departures),
        places=file.places,
        scores=file.scores,
        options=options,
    )
    return record, [_step(number, step) for number, step in enumerate(file.steps, 1)]


def open_file(data: bytes, budget: Budget | None = None) -> tuple[MatchRecord, bytes]:
    """The match and its frames, once every step has been played under the rules."""
    record, steps = read_file(data)
    try:
        return record, encode_frames(record, steps, budget)
    except Refused:
        raise
    except Exception as error:
        # An edited file can describe a room that could never arise, and that no game need allow for.
        raise damaged("The file describes a match that the rules cannot play.") from error


def _line(value: object) -> str:
    return msgspec.json.format(msgspec.json.encode(value), indent=0).decode()


def _checked(value: object) -> ReplayFile:
    if not isinstance(value, dict) or value.get("format") != FORMAT:
        raise damaged(f"This JSON is not a replay: it lacks “format”: “{FORMAT}”.")
    version = value.get("version")
    if type(version) is not int or version < 1:
        raise damaged("The replay's “version” is missing, or is not a whole number from 1.")
    if version > FILE_VERSION:
        raise damaged(f"The replay has version {version}, and this release reads up to {FILE_VERSION}.")
    try:
        return msgspec.convert(value, ReplayFile)
    except msgspec.ValidationError as error:
        raise damaged(f"The replay is damaged. {in_players_words(error, ReplayFile)}") from None


def _step(number: int, step: FileStep) -> Step:
    kinds = sum(part is not None for part in (step.action, step.status, step.pause))
    if kinds > 1:
        raise damaged(f"Step {number} has more than one of “action”, “status” and “pause”.")
    if step.seat is None and kinds and step.pause is None:
        raise damaged(f"Step {number} names no “seat”.")
    status = None if step.status is None else Status(**msgspec.structs.asdict(step.status))
    return Step(step.at, step.seat, step.action, status, step.pause, step.departure)
