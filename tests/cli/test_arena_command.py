import json
import os
import pty
import subprocess

import pytest
from click.testing import CliRunner

from sporefield.cli.arena import command
from tests.support.guide import extract
from tests.support.node import SPOREFIELD, clean_environment
from tests.support.processes import Process, is_running
from tests.support.waiting import wait_until

QUICK = ["--set", "Grid-Size = 6", "--set", "rounds_to_win=1"]
MOODY = """\
import random
moves = 0
def move(view):
    global moves
    moves += 1
    print("thinking")
    empty = list({str(cell) for cell, who in enumerate(view["match"]["owner"]) if who == -1})
    return {"place": int(empty[(moves + random.randrange(9)) % len(empty)])}
"""


def arena(*words, cwd=None):
    result = subprocess.run([SPOREFIELD, "arena", *words], capture_output=True, text=True, cwd=cwd)
    assert result.returncode == 0, result.stderr
    return result


@pytest.mark.slow
def test_a_seed_gives_the_same_matches_with_any_number_of_jobs(tmp_path):
    (tmp_path / "moody.py").write_text(MOODY)
    words = ["moody.py", "easy", *QUICK, "-n", "6", "--json", "--events", "reveal, round_end"]
    one, two, other = (
        arena(*words, "--jobs", jobs, "--seed", seed, cwd=tmp_path) for jobs, seed in ("11", "21", "12")
    )
    matches = json.loads(one.stdout)["matches"]
    assert one.stdout == two.stdout
    assert matches != json.loads(other.stdout)["matches"]
    assert [match["players"] for match in matches] == [[0, 1], [1, 0]] * 3
    assert {event["kind"] for event in matches[0]["events"]} == {"reveal", "round_end"}
    assert "thinking" in one.stderr


@pytest.mark.slow
def test_the_table_ranks_the_docs_bot_and_a_forfeit_is_explained_once(tmp_path, write_bot):
    extract("how-to/write-a-bot.md", tmp_path)
    write_bot("raise ValueError('[/oops]')", name="[b].py")
    result = arena("[b].py", "hermit.py", "-n", "8", "-j", "1", cwd=tmp_path)
    assert (
        result.stderr == "Match 0: [b].py forfeits a turn: it raised ValueError: [/oops] ([b].py, line 4)\n"
    )
    rows = [line.split() for line in result.stdout.splitlines() if ".py" in line]
    assert rows[0] == ["hermit.py", "8", "8", "0", "0", "0", "100.0%", "67.6%", "to", "100.0%"]
    assert rows[1][:6] == ["[b].py", "8", "0", "0", "8", "16"]


def test_a_terminal_gets_a_progress_bar():
    ours, theirs = pty.openpty()
    words = [SPOREFIELD, "arena", "easy", *QUICK, "-n", "3", "-j", "1"]
    subprocess.run(
        words, stderr=theirs, stdout=subprocess.DEVNULL, env=clean_environment(TERM="xterm"), check=True
    )
    shown = os.read(ours, 1 << 16)
    os.close(ours), os.close(theirs)
    assert b"Matches" in shown
    assert b"/3" in shown


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["clasic"], "“clasic” does not exist, and is not a level of Spore Field (easy, novice"),
        (["easy@fast"], "Give a budget as steps (easy@500) or seconds (easy@0.5s)"),
        (["easy"] * 17, "At most 16 players"),
        (["easy", "--game", "chess"], "There is no game “chess”"),
        (["easy", "--set", "size=3"], "has no setting “size”"),
        (["easy", "--set", "grid_size=99"], "“Grid size” must be at most 32"),
        (["easy", "--set", "seats"], "“seats” is not NAME=VALUE"),
        (["easy", __file__], "has no function move(view)"),
    ],
)
def test_a_mistake_gets_one_clear_error(words, cause):
    result = CliRunner().invoke(command, words)
    assert result.exit_code != 0
    assert cause in result.stderr


@pytest.mark.parametrize("ending", ["interrupt", "kill"])
@pytest.mark.slow
def test_no_process_outlives_the_arena_even_with_a_bot_in_a_tight_loop(tmp_path, write_bot, ending):
    spinning = write_bot("print('spinning', flush=True)\nwhile True: pass")
    words = [SPOREFIELD, "arena", spinning, "easy", "-j", "2", "--time-limit", "600"]
    with Process(words, tmp_path / "log") as process:
        wait_until(lambda: process.log.count("spinning") == 2)
        children = process.descendants()
        assert len(children) >= 4
        getattr(process, ending)()
        wait_until(lambda: not any(map(is_running, children)), "the children to end")
    assert "Traceback" not in process.log
    assert ("Interrupted after 0 of 100 matches" in process.log) == (ending == "interrupt")


def test_a_player_who_meets_only_itself_gets_the_results_by_seat():
    def printed(*players):
        return CliRunner().invoke(command, [*players, *QUICK, "-n", "2", "-j", "1"]).stdout

    alone, mixed = printed("easy"), printed("easy", "novice")
    assert alone.splitlines()[1] == "easy played every seat, so these are the results by seat."
    assert (alone.count("easy"), alone.count(" seat 0 "), alone.count(" seat 1 ")) == (1, 1, 1)
    assert " novice " in mixed
    assert "every seat" not in mixed
