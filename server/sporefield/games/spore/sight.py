"""Reading a seat's view, which is all that an AI or a query gets."""

from sporefield.engine import Refused, View


def playing_seats(view: View) -> list[int]:
    return [seat for seat, holder in enumerate(view["seats"]) if not (holder and holder["resigned"])]


def is_planning(view: View) -> bool:
    return bool(view["phase"][-1] == "planning")


def must_move(view: View) -> bool:
    return is_planning(view) and view["seat"] not in view["match"]["moved"]


def planning_seat(view: View) -> int:
    """The asker's seat. Raises `Refused` unless it takes part in a turn that is being planned."""
    if not is_planning(view):
        raise Refused("No turn is being planned now.")
    seat: int = view["seat"]
    if seat not in playing_seats(view):
        raise Refused("Only someone who is playing this match can ask that.", "forbidden")
    return seat
