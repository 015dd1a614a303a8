"""For a game's own tests: the contract that every game must keep, and a match that needs no server.

from sporefield.testing import contract

test_contract = contract(game, {"seats": 2}, {"seats": 4})
"""

from sporefield.testing.driving import ContractError
from sporefield.testing.local import LocalMatch
from sporefield.testing.suite import check_game, check_match, contract

__all__ = ["ContractError", "LocalMatch", "check_game", "check_match", "contract"]
