"""The one error that the client raises."""


class ClientError(Exception):
    """A refusal, with the server's `code` and `message`, or one of the client's own codes.

    Those are `bad_address`, `unreachable` (no first connection), `closed` (the client has ended) and `left`
    (the room has). After `unavailable` the outcome is unknown.
    """

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return f"{self.message} ({self.code})"
