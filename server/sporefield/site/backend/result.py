"""A finished match as the operator's back end is told of it. Players are never told a `user`."""

from typing import Any

from sporefield.room.tape import MatchRecord
from sporefield.site.matches.summary import summary
from sporefield.site.players.accounts import Accounts


async def result_of(accounts: Accounts, record: MatchRecord, room: str = "") -> dict[str, Any]:
    """`room` is for a record that does not name its own, because an earlier release wrote it."""
    result: dict[str, Any] = summary(record)
    users = await accounts.users_of(
        [entrant.player if entrant.person else None for entrant in record.entrants]
    )
    seats = [seat | {"user": user} for seat, user in zip(result["seats"], users, strict=True)]
    return result | {"seats": seats, "room": record.room or room or None}
