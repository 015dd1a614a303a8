"""A finished match as clients are told of it."""

from sporefield.config import Config
from sporefield.room.catalog import shown_settings
from sporefield.room.tape import MAX_STEPS, MatchRecord
from sporefield.service.clock import now_ms


def summary(record: MatchRecord) -> dict[str, object]:
    return {
        "replay": record.replay if record.replay and record.steps <= MAX_STEPS else None,
        "game": record.game,
        "settings": shown_settings(record.game, record.settings),
        "seats": [
            {"player": entrant.player, "name": entrant.name, "ai": entrant.ai, "bot": entrant.bot}
            for entrant in record.entrants
        ],
        "started": record.started,
        "ended": record.ended,
        "winners": record.winners,
        "reason": record.reason,
        "places": record.places,
        "scores": record.scores,
        "rated": record.rated,
        "aborted": record.aborted,
        "departures": record.departures or [None] * len(record.entrants),
    }


def is_kept(config: Config, record: MatchRecord) -> bool:
    """A shorter setting hides older matches at once, though their keys expire as they were first set to."""
    return now_ms() < record.ended + config.lifetimes.replay * 1000
