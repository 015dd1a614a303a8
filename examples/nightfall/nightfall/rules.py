"""The rules, as a tree of phases.

match            the roles, and the diary of all that the village has seen
├─ night         the wolves choose a victim, and the seer inspects someone
├─ day
│  ├─ talk       everyone says one thing
│  ├─ voting     everyone votes, in secret
│  └─ verdict    the votes are shown, and someone may be banished
└─ over          the roles are shown
"""

from collections import Counter

from msgspec import Struct

from sporefield.engine import Action, Actor, Phase, Refused, Table

from .words import Banished, Bite, Bitten, Claim, Inspect, KeepQuiet, Prowled, Role, Rules, Say, Vision, Vote

VERDICT_MS = 5000


class Remark(Struct):
    seat: int
    claim: Claim | None = None
    about: int | None = None


class Ballot(Struct):
    seat: int
    target: int | None


class Entry(Struct):
    """One day in the diary."""

    bitten: int | None
    remarks: list[Remark] = []
    ballots: list[Ballot] = []
    banished: int | None = None


class Village(Struct):
    rules: Rules
    roles: list[Role]
    visions: list[Vision] = []
    diary: list[Entry] = []


class Choices(Struct):
    prowls: list[Prowled] = []
    inspected: bool = False


class Night(Phase["Match", Choices]):
    """It always lasts until its deadline. If it ended with the last move, its length would tell on them."""

    id = "night"
    actions = (Bite, Inspect)
    secret_waiting = True

    def initialize(self) -> None:
        self.state = Choices()
        self.deadline = self.now + self.parent.state.rules.night_seconds * 1000

    @property
    def is_first(self) -> bool:
        """Nobody is bitten in the first night, so that everyone gets to play."""
        return not self.parent.state.diary

    def hungry_wolves(self) -> list[int]:
        done = [prowl.seat for prowl in self.state.prowls]
        return [] if self.is_first else [wolf for wolf in self.parent.living("wolf") if wolf not in done]

    def curious_seers(self) -> list[int]:
        return [] if self.state.inspected else self.parent.living("seer")

    def waiting_for(self) -> list[int]:
        return self.hungry_wolves() + self.curious_seers()

    def apply_action(self, actor: Actor, action: Action) -> None:
        match, seat = self.parent, actor.seat
        if isinstance(action, Bite) and seat in self.hungry_wolves():
            if action.target not in match.living("seer", "villager"):
                raise Refused("Choose someone who is still in the village, and is no wolf.")
            self.state.prowls.append(prowl := Prowled(seat, action.target))
            self.emit(prowl, to=match.living("wolf"))
        elif isinstance(action, Inspect) and seat in self.curious_seers():
            match.require_neighbour(seat, action.target)
            self.state.inspected = True
            match.state.visions.append(vision := Vision(action.target, action.target in match.living("wolf")))
            self.emit(vision, to=[seat])
        else:
            raise Refused("You cannot do that tonight.")

    def on_deadline(self) -> None:
        victim = None
        if not self.is_first:
            # Wolves who choose nobody still bite. A quiet night would point at whoever is offline.
            prey = self.parent.living("seer", "villager")
            chosen = [prowl.target for prowl in self.state.prowls if prowl.target in prey]
            victim = self.random.choice(chosen or prey)
        self.parent.dawn(victim)

    def private_view(self, seat: int) -> dict[str, object]:
        return {"prowls": self.state.prowls} if seat in self.parent.living("wolf") else {}


class Talk(Phase["Day", None]):
    id = "talk"
    actions = (Say, KeepQuiet)
    ai_pause = 1200

    def initialize(self) -> None:
        self.deadline = self.parent.closing_time()

    def waiting_for(self) -> list[int]:
        spoken = [remark.seat for remark in self.parent.entry.remarks]
        return [seat for seat in self.table.playing() if seat not in spoken]

    def apply_action(self, actor: Actor, action: Action) -> None:
        if actor.seat not in self.waiting_for():
            raise Refused("You have had your say today.")
        if isinstance(action, Say):
            # The seer may have seen someone who has since been bitten.
            if action.about == actor.seat or action.about >= self.parent.parent.state.rules.seats:
                raise Refused("Speak of someone else in the village.")
            self.parent.entry.remarks.append(Remark(actor.seat, action.claim, action.about))
        else:
            self.parent.entry.remarks.append(Remark(actor.seat))
        self.on_seat_change(actor.seat)

    def on_seat_change(self, seat: int) -> None:
        if not self.waiting_for():
            self.on_deadline()

    def on_deadline(self) -> None:
        self.parent.set_child(Voting)


class Voting(Phase["Day", dict[int, Ballot]]):
    id = "voting"
    actions = (Vote,)
    ai_pause = 800

    def initialize(self) -> None:
        self.state = {}
        self.deadline = self.parent.closing_time()

    def waiting_for(self) -> list[int]:
        return [seat for seat in self.table.playing() if seat not in self.state]

    def apply_action(self, actor: Actor, action: Action) -> None:
        assert isinstance(action, Vote)
        if actor.seat in self.state:
            raise Refused("You have voted, and a vote is final.")
        if action.target is not None:
            self.parent.parent.require_neighbour(actor.seat, action.target)
        self.state[actor.seat] = Ballot(actor.seat, action.target)
        self.on_seat_change(actor.seat)

    def on_seat_change(self, seat: int) -> None:
        if not self.waiting_for():
            self.on_deadline()

    def on_deadline(self) -> None:
        self.parent.set_child(
            Verdict, [self.state[seat] for seat in self.table.playing() if seat in self.state]
        )

    def private_view(self, seat: int) -> dict[str, object]:
        return {"my_ballot": self.state.get(seat)}


class Verdict(Phase["Day", None]):
    id = "verdict"

    def initialize(self, ballots: list[Ballot]) -> None:
        entry = self.parent.entry
        votes = Counter(ballot.target for ballot in ballots if ballot.target in self.table.playing())
        leaders = [seat for seat in votes if votes[seat] == max(votes.values())]
        entry.ballots, entry.banished = ballots, leaders[0] if len(leaders) == 1 else None
        self.emit(Banished(entry.banished))
        if entry.banished is not None:
            self.table.eliminate(entry.banished)
        self.deadline = self.now + VERDICT_MS
        self.parent.parent.end_if_won()

    def on_deadline(self) -> None:
        self.parent.parent.set_child(Night)


class Day(Phase["Match", None]):
    id = "day"
    child_phases = (Talk, Voting, Verdict)

    def initialize(self) -> None:
        self.set_child(Talk)

    @property
    def entry(self) -> Entry:
        return self.parent.state.diary[-1]

    def closing_time(self) -> int:
        return self.now + self.parent.state.rules.day_seconds * 1000


class Over(Phase["Match", None]):
    id = "over"

    def view(self) -> dict[str, object]:
        return {"roles": self.parent.state.roles}


class Match(Phase[Table, Village]):
    id = "match"
    child_phases = (Night, Day, Over)

    def initialize(self, rules: Rules) -> None:
        roles: list[Role] = ["wolf", "wolf", "seer"] if rules.seats >= 7 else ["wolf", "seer"]
        roles += ["villager"] * (rules.seats - len(roles))
        self.random.shuffle(roles)
        self.state = Village(rules, roles)
        self.set_child(Night)

    def dealt(self, *roles: Role) -> list[int]:
        return [seat for seat, role in enumerate(self.state.roles) if role in roles]

    def living(self, *roles: Role) -> list[int]:
        return [seat for seat in self.dealt(*roles) if seat in self.table.playing()]

    def require_neighbour(self, seat: int, target: int) -> None:
        if target == seat or target not in self.table.playing():
            raise Refused("Choose someone else who is still in the village.")

    def dawn(self, victim: int | None) -> None:
        self.state.diary.append(Entry(bitten=victim))
        if victim is not None:
            self.emit(Bitten(victim))
            self.table.eliminate(victim)
        self.set_child(Day)
        self.end_if_won()

    def on_seat_change(self, seat: int) -> None:
        self.end_if_won()

    def end_if_won(self) -> None:
        """A team wins together, with those that it has lost, but without any who resigned."""
        wolves, others = self.living("wolf"), self.living("seer", "villager")
        if 0 < len(wolves) < len(others):
            return
        team = self.dealt("wolf") if wolves else self.dealt("seer", "villager")
        winners = [seat for seat in team if not self.table.seat(seat).resigned]
        self.table.finish(winners, "wolves" if wolves else "village", scores=self.scores())
        self.set_child(Over)

    def scores(self) -> list[int]:
        """A point for each vote against the other team."""
        pack, scores = self.dealt("wolf"), [0] * len(self.state.roles)
        for entry in self.state.diary:
            for ballot in entry.ballots:
                if ballot.target is not None and (ballot.seat in pack) != (ballot.target in pack):
                    scores[ballot.seat] += 1
        return scores

    def view(self) -> dict[str, object]:
        return {
            "diary": self.state.diary,
            "wolf_count": len(self.dealt("wolf")),
            "roles": None,
            # Each of these is filled in by a private view.
            **dict.fromkeys(["role", "pack", "visions", "prowls", "my_ballot"]),
        }

    def private_view(self, seat: int) -> dict[str, object]:
        role = self.state.roles[seat]
        return {
            "role": role,
            "pack": self.dealt("wolf") if role == "wolf" else None,
            "visions": self.state.visions if role == "seer" else None,
        }
