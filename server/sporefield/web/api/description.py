"""The API's limits, and its OpenAPI description."""

from importlib.metadata import version
from typing import Any

from sporefield.room.text import MAX_NAME
from sporefield.site.backend.orders import MAX_DEPTH, MOST_SEATS
from sporefield.site.players.accounts import MAX_USER
from sporefield.web.api.errors import CODES

LARGEST_BODY = 64 * 1024
BODY_SECONDS = 10
LONGEST_IDEMPOTENCY_KEY = 255
IDEMPOTENCY_KEY = "^[ -~]+$"

Schema = dict[str, Any]

_ERRORS = {
    400: "The request is malformed, or names a game, level or setting that this site does not have.",
    401: "The API key is missing or wrong.",
    403: "One of the users is banned.",
    404: "There is no such thing, or no longer.",
    408: f"The body did not arrive within {BODY_SECONDS} s.",
    413: f"The body is over {LARGEST_BODY // 1024} KiB.",
    415: "The body is compressed.",
    422: "The Idempotency-Key has been used with another body.",
    429: "One of the users is in too many rooms, or the room is too busy.",
    500: "The server or the game failed.",
    503: "Redis is out of reach or full. Try again, with the same Idempotency-Key.",
}


def _of(kind: str, description: str = "", *, null: bool = False, **more: object) -> Schema:
    return {
        "type": [kind, "null"] if null else kind,
        **({"description": description} if description else {}),
        **more,
    }


def _object(optional: Schema | None = None, *, closed: bool = False, **required: Schema) -> Schema:
    schema = _of("object", properties=required | (optional or {}), required=list(required))
    return schema | {"additionalProperties": False} if closed else schema


def _named(name: str) -> Schema:
    return {"$ref": f"#/components/schemas/{name}"}


def _json(description: str, schema: Schema) -> Schema:
    return {"description": description, "content": {"application/json": {"schema": schema}}}


def _errors(*statuses: int) -> Schema:
    every = sorted({400, 401, 500, 503, *statuses})
    return {str(status): _json(_ERRORS[status], _named("Error")) for status in every}


def _parameter(name: str, place: str, description: str, **limits: Any) -> Schema:
    schema = _of("string", minLength=1, **limits)
    return {
        "name": name,
        "in": place,
        "required": place == "path",
        "description": description,
        "schema": schema,
    }


_TIME = "Milliseconds since 1970."
_ABSENT = _of("null")

_SCHEMAS = {
    "UserSeat": _object(
        {
            "name": _of("string", f"Shown until they join. It is cut to {MAX_NAME} characters.", null=True),
            "ai": _ABSENT,
        },
        user=_of("string", "The `sub` of their tokens.", minLength=1, maxLength=MAX_USER),
        closed=True,
    ),
    "AiSeat": _object(
        {"user": _ABSENT, "name": _ABSENT}, ai=_of("string", "One of the game's AI levels."), closed=True
    ),
    "NewRoom": _object(
        {"settings": _of("object", f"The game's settings, nested at most {MAX_DEPTH - 1} deep.", null=True)},
        game=_of("string", "The id of a game that the site offers."),
        seats=_of(
            "array",
            "In order. Their number is the room's setting `seats`.",
            items={"oneOf": [_named("UserSeat"), _named("AiSeat")]},
            minItems=1,
            maxItems=MOST_SEATS,
        ),
        closed=True,
    ),
    "Room": _object(
        room=_of("string"),
        seq=_of("integer", "It rises with every change."),
        phase=_of("array", "The first is `lobby`, `match` or `finished`.", items=_of("string"), minItems=1),
        deadline=_of("integer", _TIME, null=True),
        users=_of("array", "For each seat.", items=_of("string", "Null for an AI or a guest.", null=True)),
        view=_object(
            game=_of("string"),
            settings=_of("object"),
            seats=_of("array", items=_of("object", null=True)),
            outcome=_of("object", "Of the last match. Its `replay` names that match.", null=True),
        ),
    ),
    "Match": _object(
        replay=_of("string", "Null if the match was too long to replay.", null=True),
        room=_of("string", "Null if an earlier release ended the match.", null=True),
        game=_of("string"),
        settings=_of("object"),
        seats=_of(
            "array",
            items=_object(
                user=_of("string", "Null for an AI, a guest or a deleted player.", null=True),
                player=_of("string"),
                name=_of("string"),
                ai=_of("string", null=True),
                bot=_of("boolean"),
            ),
        ),
        started=_of("integer", _TIME),
        ended=_of("integer", _TIME),
        winners=_of("array", "Seat numbers, from 0.", items=_of("integer")),
        places=_of("array", "For each seat; 1 is first.", null=True, items=_of("integer")),
        scores=_of("array", "For each seat.", null=True, items=_of("number")),
        reason=_of("string"),
        rated=_of("boolean"),
        aborted=_of("boolean", "It ended because a seat departed before its first move."),
        departures=_of(
            "array", "For each seat.", items={"enum": [None, "resigned", "time", "left", "claimed"]}
        ),
    ),
    "MatchEnded": _object(
        type={"const": "match.ended"}, timestamp=_of("string", format="date-time"), data=_named("Match")
    ),
    "Error": _object(code={"enum": list(CODES.values())}, message=_of("string", "The cause, for a person.")),
}

_OPEN_ROOM = {
    "operationId": "openRoom",
    "summary": "Open a private room with reserved seats. Its match starts when all its people have joined.",
    "parameters": [
        _parameter(
            "Idempotency-Key",
            "header",
            "For a day, a repeat with this key and the same body gets the same room.",
            maxLength=LONGEST_IDEMPOTENCY_KEY,
            pattern=IDEMPOTENCY_KEY,
        )
    ],
    "requestBody": {"required": True, **_json("The room to open.", _named("NewRoom"))},
    "responses": {
        "201": {
            **_json("Send its people to `/r/{room}`.", _object(room=_of("string"))),
            "headers": {"Location": {"required": True, "schema": _of("string")}},
            "links": {
                name: {"operationId": name, "parameters": {"room": "$response.body#/room"}}
                for name in ("readRoom", "closeRoom")
            },
        },
        **_errors(403, 408, 413, 415, 422, 429),
    },
}

_PATHS = {
    "/v1/rooms": {"post": _OPEN_ROOM},
    "/v1/rooms/{room}": {
        "parameters": [_parameter("room", "path", "A room's code.")],
        "get": {
            "operationId": "readRoom",
            "summary": "What a watcher of the room sees.",
            "responses": {"200": _json("The room.", _named("Room")), **_errors(404, 429)},
        },
        "delete": {
            "operationId": "closeRoom",
            "summary": "Close the room. A running match is dropped, with no result.",
            "responses": {"204": {"description": "It is closed."}, **_errors(404, 429)},
        },
    },
    "/v1/matches/{replay}": {
        "parameters": [_parameter("replay", "path", "A finished match's id.")],
        "get": {
            "operationId": "readMatch",
            "summary": "A match's result, as the webhook gives it.",
            "responses": {"200": _json("The result.", _named("Match")), **_errors(404)},
        },
    },
}

_MATCH_ENDED = {
    "operationId": "matchEnded",
    "summary": "Sent to `--webhook` at least once for each match, signed as Standard Webhooks specifies.",
    "security": [],
    "parameters": [
        _parameter(name, "header", description) | {"required": True}
        for name, description in (
            ("webhook-id", "The same for every delivery of one match."),
            ("webhook-timestamp", "The time of this attempt, in seconds since 1970."),
            ("webhook-signature", "One signature for each secret."),
        )
    ],
    "requestBody": {"required": True, **_json("The result.", _named("MatchEnded"))},
    "responses": {"2XX": {"description": "It is stored. Any other answer has it sent again."}},
}


def describe_api() -> Schema:
    return {
        "openapi": "3.1.0",
        "info": {"title": "Rooms and results", "version": version("sporefield")},
        "security": [{"key": []}],
        "paths": _PATHS,
        "webhooks": {"match.ended": {"post": _MATCH_ENDED}},
        "components": {"schemas": _SCHEMAS, "securitySchemes": {"key": {"type": "http", "scheme": "bearer"}}},
    }
