"""The body of `POST /v1/rooms`, and its limits."""

import hashlib
from typing import Annotated, Any

import msgspec

from sporefield.engine import Refused
from sporefield.room.validation_text import in_words
from sporefield.site.players.accounts import MAX_USER

MAX_DEPTH = 16
MOST_SEATS = 256


class Seat(msgspec.Struct, forbid_unknown_fields=True):
    user: Annotated[str, msgspec.Meta(min_length=1, max_length=MAX_USER)] | None = None
    name: str | None = None
    ai: str | None = None


class Order(msgspec.Struct, forbid_unknown_fields=True):
    game: str
    seats: Annotated[list[Seat], msgspec.Meta(min_length=1, max_length=MOST_SEATS)]
    settings: dict[str, Any] | None = None

    @property
    def fingerprint(self) -> str:
        """The same however the JSON was laid out."""
        return hashlib.sha256(msgspec.json.encode(self, order="sorted")).hexdigest()


def read_order(body: bytes) -> Order:
    try:
        data = msgspec.json.decode(body.decode("utf-8-sig"))
        _check_value(data, MAX_DEPTH)
        order = msgspec.convert(data, Order)
    except UnicodeDecodeError:
        raise _bad("The body is not text in UTF-8.") from None
    except RecursionError:
        raise _too_deep() from None
    except msgspec.ValidationError as error:
        raise _bad(f"The body does not fit: {in_words(error)}.") from None
    except msgspec.DecodeError as error:
        raise _bad(f"The body is not JSON: {str(error).removeprefix('JSON is malformed: ')}.") from None
    users = [seat.user for seat in order.seats]
    for index, seat in enumerate(order.seats):
        if (seat.user is None) == (seat.ai is None):
            raise _bad(f"“seats[{index}]” must have either “user” or “ai”.")
        if seat.ai is not None and seat.name is not None:
            raise _bad(f"“seats[{index}]” is an AI, which takes no “name”.")
        if seat.user is not None and (first := users.index(seat.user)) < index:
            raise _bad(
                f"“seats[{first}]” and “seats[{index}]” have the same user, who can have only one seat."
            )
    return order


def _check_value(value: object, depth: int) -> None:
    if isinstance(value, dict | list):
        if depth == 0:
            raise _too_deep()
        for item in value.values() if isinstance(value, dict) else value:
            _check_value(item, depth - 1)
    elif isinstance(value, int) and not -(2**63) <= value < 2**63:
        raise _bad("The body holds a whole number of more than 64 bits.")


def _too_deep() -> Refused:
    return _bad(f"The body is nested more than {MAX_DEPTH} deep.")


def _bad(message: str) -> Refused:
    return Refused(message, "bad_request")
