"""The contract finds a declared secret that leaks, and lets a deliberate reveal pass."""

import pytest

from sporefield.engine import Event, Refused
from sporefield.testing import check_game
from tests.testing.dice import Bet, Dice, dice
from tests.testing.reproducing import check, failure, paste, printed_code
from tests.testing.village import Day, Night, Seen, Village, village

pytestmark = pytest.mark.slow

SECRETS = "secrets_stay_secret"


class Told(Event):
    seat: int | None = None
    what: object = None


def showing(base, **fields):
    """`base`, with more public fields."""

    def view(self):
        return {**base.view(self), **{name: value(self) for name, value in fields.items()}}

    return type(base.__name__, (base,), {"view": view})


def confiding(base, **fields):
    """`base`, with more private fields."""

    def private_view(self, seat):
        return {
            **base.private_view(self, seat),
            **{name: value(self, seat) for name, value in fields.items()},
        }

    public = showing(base, **dict.fromkeys(fields, lambda self: None))
    return type(base.__name__, (public,), {"private_view": private_view})


class WaitsInTheOpen(Night):
    secret_waiting = False


class AnnouncesMoves(Night):
    def pointed(self, seat, target):
        self.emit(Told(seat))


class WhispersMovesToAll(Night):
    def pointed(self, seat, target):
        self.emit(Told(seat), to=self.table.playing())


class NarratesMoves(Night):
    def pointed(self, seat, target):
        self.emit(Told(what=f"Player {seat + 1} has chosen."))


class AnnouncesVisions(Night):
    def pointed(self, seat, target):
        super().pointed(seat, target)
        if self.parent.state[seat] == "seer":
            self.emit(Seen(target, self.parent.state[target]))


class AnnouncesWhoWakes(Night):
    def initialize(self):
        super().initialize()
        self.emit(Told(what=self.waiting_for()))


class Claim(Night):
    """Whoever is dealt a chance may claim, as in mahjong. The claim ends the phase, in the open."""

    def initialize(self):
        self.state = dict.fromkeys(self.random.sample(self.table.playing(), 2), 0)

    def waiting_for(self):
        return [seat for seat in self.table.playing() if seat in self.state]

    def apply_action(self, actor, action):
        if actor.seat not in self.state:
            raise Refused("You have no claim.")
        self.emit(Told(actor.seat))
        self.parent.put_out(None, self.id)

    def private_view(self, seat):
        return {}


class DealsAloud(Village):
    def deal(self):
        super().deal()
        self.emit(*(Told(seat, role) for seat, role in enumerate(self.state)))


class LoneWolf(Village):
    special = ("wolf",)


class NeverShuffles(Village):
    def deal(self):
        pass


class DealsAloudInOrder(DealsAloud, NeverShuffles):
    special = ("wolf", "wolf")


class RolesByEvent(Village):
    def deal(self):
        super().deal()
        for seat, role in enumerate(self.state):
            self.emit(Told(seat, role), to=[seat])

    def private_view(self, seat):
        return {}


class BetsAloud(Dice):
    def placed(self, seat, coins):
        self.emit(Told(seat, coins))


class PaysAtOnce(Dice):
    def placed(self, seat, coins):
        self.state.coins[seat] -= coins


def roles(match):
    return match.state


LEAKS = {
    "roles in the view": (village(showing(Village, leak=roles)), "field “leak” tells everyone"),
    "roles by seat": (village(showing(Village, leak=lambda m: dict(enumerate(m.state)))), "“leak”"),
    "roles among other facts": (
        village(showing(Village, leak=lambda m: [{"fed": True, "role": role} for role in m.state])),
        "“leak”",
    ),
    "the wolves' seats": (village(showing(Village, leak=lambda m: m.wolves)), "“leak”"),
    "the seer's seat": (village(showing(Village, leak=lambda m: m.state.index("seer"))), "seer"),
    "teams": (village(showing(Village, leak=lambda m: [role == "wolf" for role in m.state])), "“leak”"),
    "roles that never vary": (village(showing(NeverShuffles, leak=roles)), "“leak”"),
    "roles that came by event": (village(showing(RolesByEvent, leak=roles)), "private event “told”"),
    "roles by day only": (village(day=showing(Day, leak=lambda day: day.parent.state)), "“leak”"),
    "roles in a public event": (village(DealsAloud), "event “told” tells everyone"),
    "roles in every private view": (
        village(confiding(Village, leak=lambda m, _: m.state)),
        "every other seat",
    ),
    "the pack in every private view": (
        village(confiding(Village, leak=lambda m, _: m.wolves)),
        "every other",
    ),
    "a night without secret waiting": (village(night=WaitsInTheOpen), "`waiting` in match/night tells"),
    "who is waited for": (village(night=showing(Night, leak=Night.waiting_for)), "“leak”"),
    "who is drawn": (
        village(night=showing(Claim, leak=Claim.waiting_for)),
        "who is waited for in match/night",
    ),
    "who wakes": (village(night=AnnouncesWhoWakes), "event “told” tells everyone"),
    "who has acted": (village(night=showing(Night, leak=lambda night: sorted(night.state))), "who acted"),
    "who has acted, by seat": (
        village(night=showing(Night, leak=lambda night: [seat in night.state for seat in range(7)])),
        "who acted",
    ),
    "who acted last": (village(night=showing(Night, leak=lambda n: [None, *n.state][-1])), "who acted"),
    "a move's event": (village(night=AnnouncesMoves), "event “told” tells everyone who acted"),
    "a move's event, to all seats": (village(night=WhispersMovesToAll), "every other seat who acted"),
    "a lone wolf's event": (village(LoneWolf, AnnouncesMoves), "who acted"),
    "a move's event, with fixed roles": (village(NeverShuffles, AnnouncesMoves), "who acted"),
    "a move's sentence, with fixed roles": (village(NeverShuffles, NarratesMoves), "who acted"),
    "fixed roles in a public event": (village(DealsAloudInOrder), "event “told” tells everyone"),
    "a private event, repeated": (village(night=AnnouncesVisions), "event “seen” tells everyone"),
    "dice": (dice(showing(Dice, leak=lambda m: m.state.dice)), "“my_dice”"),
    "dice, sorted": (dice(showing(Dice, leak=lambda m: list(map(sorted, m.state.dice)))), "“my_dice”"),
    "the rival's dice": (dice(confiding(Dice, leak=lambda m, seat: m.state.dice[1 - seat])), "every other"),
    "sealed bets": (dice(showing(Dice, leak=lambda m: m.state.bets)), "“my_bet”"),
    "a sealed bet's event": (dice(BetsAloud), "“my_bet”"),
    "a sealed bet's price": (dice(PaysAtOnce), "field “coins”"),
}


@pytest.mark.parametrize("leak", LEAKS)
def test_a_leak_is_found_with_steps_that_show_it(leak):
    game, complaint = LEAKS[leak]
    report = failure(SECRETS, game)
    assert complaint in report.splitlines()[0]
    assert len(printed_code(report).splitlines()) <= 6, report
    with pytest.raises(AssertionError):
        paste(report, game)
    mended = LoneWolf if "lone" in leak else NeverShuffles if "fixed" in leak else Village
    paste(report, village(mended) if game.id == "village" else dice())


class Howls(Night):
    def pointed(self, seat, target):
        self.emit(Told(what="a howl"))


class TellsThePack(Night):
    def pointed(self, seat, target):
        if seat in self.parent.wolves:
            self.emit(Told(seat, target), to=self.parent.wolves)


class EveryoneWakes(Night):
    def waiting_for(self):
        return [seat for seat in self.table.playing() if seat not in self.state]


class EveryoneWakesInTheOpen(EveryoneWakes):
    secret_waiting = False


class SeerVotesFirst(Day):
    def waiting_for(self):
        return sorted(super().waiting_for(), key=lambda seat: self.parent.state[seat] != "seer")[:1]


class Mission(Night):
    """The seats that go are known, and only who has finished is a secret."""

    def waiting_for(self):
        return [seat for seat in self.parent.team() if seat not in self.state]


class PicksTeams(Village):
    def initialize(self, settings):
        super().initialize(settings)
        self.set_child(self.child_phases[1])

    def put_out(self, seat, phase):
        super().put_out(None if phase == "day" else seat, phase)

    def team(self):
        return self.table.playing()[self.wolves[0] % 2 :: 2]

    def view(self):
        return super().view() | {"team": self.team()}


SOUND = {
    "the dead are shown": village(),
    "a lone wolf": village(LoneWolf),
    "fixed roles": village(NeverShuffles),
    "roles by event": village(RolesByEvent),
    "a count of moves": village(night=showing(Night, moves=lambda night: len(night.state))),
    "a count of moves, with fixed roles": village(
        NeverShuffles, showing(Night, moves=lambda n: len(n.state))
    ),
    "an event that names nobody": village(night=Howls),
    "the pack hears its own": village(night=TellsThePack),
    "the dead see all": village(
        confiding(Village, all=lambda m, seat: None if seat in m.table.playing() else m.state)
    ),
    "the seer knows the pack": village(
        confiding(Village, knows=lambda m, s: m.wolves if m.state[s] == "seer" else None)
    ),
    "an open claim": village(night=Claim),
    "everyone wakes": village(night=EveryoneWakes),
    "everyone wakes in the open": village(night=EveryoneWakesInTheOpen),
    "a role that the rules send first": village(day=SeerVotesFirst),
    "a known team": village(PicksTeams, Mission),
    "a showdown": dice(),
    "an AI that bets the round's number": dice(choose=lambda view, seed, budget: Bet(view["match"]["round"])),
    "a private copy of a public count": dice(confiding(Dice, my_coins=lambda m, seat: m.state.coins[seat])),
    "a secret that the seats share": dice(
        confiding(Dice, all_rolled=lambda m, _: sum(map(sum, m.state.dice)))
    ),
}


@pytest.mark.parametrize("name", SOUND)
def test_a_sound_game_raises_no_alarm(name):
    check(SECRETS, SOUND[name])


@pytest.mark.parametrize("game", [village(), dice()], ids=["village", "dice"])
def test_the_games_that_they_are_made_from_keep_the_whole_contract(game):
    check_game(game, seeds=1)


@pytest.mark.parametrize("name", ["leak", "my_dice"])
def test_an_author_can_say_that_the_rules_reveal_it(name):
    check(SECRETS, LEAKS["dice"][0], revealed=[name])


def test_revealing_one_thing_excuses_no_other():
    game = dice(showing(BetsAloud, open_dice=lambda match: match.state.dice))
    with pytest.raises(AssertionError, match="event “told”"):
        check(SECRETS, game, revealed=["open_dice"])


class ForgetsTo(Night):
    def pointed(self, seat, target):
        if self.parent.state[seat] == "seer":
            self.emit(Seen(target, self.parent.state[target]))


def test_an_author_can_say_that_an_event_is_private():
    report = failure(SECRETS, village(night=ForgetsTo), private_events=["seen"])
    assert "everyone gets the event “seen”" in report
    with pytest.raises(AssertionError):
        paste(report, village(night=ForgetsTo))
    paste(report, village())


def test_a_private_event_that_never_comes_is_no_pass():
    assert "no match had the private event “Seen”" in failure(SECRETS, village(), private_events=["Seen"])
