"""How a match changes its players' ratings."""

from collections.abc import Sequence

from openskill.models import PlackettLuce

from sporefield.room.tape import MatchRecord
from sporefield.store.site.ratings import CERTAIN_SIGMA, RATING_VERSION, Rating

START = 1500
POINTS_PER_MU = 40

_model = PlackettLuce()
_NEWCOMER = Rating(RATING_VERSION, START, _model.mu, _model.sigma, 0)


def rate(record: MatchRecord, known: Sequence[Rating | None]) -> tuple[list[Rating], list[int]]:
    """Each seat's rating after the match, and the change in its points."""
    before = [rating or _NEWCOMER for rating in known]
    seats = range(len(before))
    if record.places:
        after = _after(before, record.places)
    elif not record.winners and record.reason == "resign":
        # Everyone walked away. A draw would pay the weaker player for that, so each has lost.
        after = [_after(before, [seat == loser for seat in seats])[loser] for loser in seats]
    else:
        after = _after(before, [seat not in record.winners for seat in seats])
    return after, [new.points - old.points for old, new in zip(before, after, strict=True)]


def _after(before: Sequence[Rating], ranks: Sequence[int]) -> list[Rating]:
    """A lower rank is better."""
    teams = _model.rate([[_model.rating(r.mu, r.sigma)] for r in before], ranks=[float(one) for one in ranks])
    after = []
    for seat, (old, (new,)) in enumerate(zip(before, teams, strict=True)):
        rivals = min(_certainty(other) for index, other in enumerate(before) if index != seat)
        for_skill, for_certainty = _weights(old, rivals)
        mu, sigma = (
            old.mu + for_skill * (new.mu - old.mu),
            old.sigma + for_certainty * (new.sigma - old.sigma),
        )
        # Points follow the estimate alone: with the uncertainty taken off, a first loss could raise them.
        points = round(START + POINTS_PER_MU * (mu - _model.mu))
        after.append(Rating(RATING_VERSION, points, mu, sigma, old.matches + 1))
    return after


def _certainty(rating: Rating) -> float:
    """From 0 for a first-timer to 1 for an established player."""
    return max(0, min(1, (_model.sigma - rating.sigma) / (_model.sigma - CERTAIN_SIGMA)))


def _weights(own: Rating, rival_certainty: float) -> tuple[float, float]:
    """How far a match moves the estimate of skill, and how far its certainty, each from 0 to 1.

    Anyone can make a new player, so a rival whose rating is less certain than one's own proves little. A
    first-timer never makes a rating more certain, and cannot move an established one.
    """
    if rival_certainty >= _certainty(own):
        return 1, 1
    proof = (rival_certainty / _certainty(own)) ** 2
    return max(proof, 1 / (own.matches + 1)) if own.provisional else proof, proof
