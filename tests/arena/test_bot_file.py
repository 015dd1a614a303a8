"""Bot files as people bring them."""

from contextlib import closing

import pytest

from sporefield.arena.bot_file import BotFault, BotFile, BotProcess

SOURCE = '# Zoë’s bot\ndef move(view):\n    return {"word": "é"}\n'  # noqa: RUF001
VIEW = {"actions": ["say"]}


def first_move(typed, view=VIEW):
    with closing(BotProcess(BotFile.read(str(typed)))) as bot:
        return bot.move(view, seed=0, seconds=60)


@pytest.mark.parametrize(
    "content",
    [
        SOURCE.replace("\n", "\r\n").encode("utf-8-sig"),
        SOURCE.encode("utf-16"),
        f"# coding: cp1252\n{SOURCE}".encode("cp1252"),
        SOURCE.replace("def", "async def").encode(),
        f'{SOURCE}if __name__ == "__main__":\n    input()\n'.encode(),
        b"from __future__ import annotations\nimport dataclasses\n@dataclasses.dataclass\nclass Say:\n"
        b'    word: str\nmove = lambda view: Say("\\xe9")\n',
    ],
    ids=["BOM and CRLF", "UTF-16", "declared coding", "async", "main guard", "dataclass"],
)
def test_a_file_works_however_it_was_saved(tmp_path, content):
    path = tmp_path / "my bot (2).py.txt"
    path.write_bytes(content)
    assert first_move(path) == {"type": "say", "word": "é"}


def test_it_can_name_its_function_and_import_a_sibling(tmp_path):
    (tmp_path / "words.py").write_text("BEST = range(2)")
    (tmp_path / "bot.py").write_text("import words\ndef clever(view): return {'word': words.BEST}")
    assert first_move(f"{tmp_path}/bot.py:clever")["word"] == [0, 1]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"def move(view)\n    pass", r"has a syntax error: expected ':' \(bot.py, line 1\)"),
        (b"x = '\xe9'", "has a syntax error.*utf-8"),
        (b"\x00\x01", "is not a Python source file"),
        (b"", r"has no function move\(view\)$"),
        (b"def play(view): pass", "it defines play; choose one with bot.py:play"),
        (b"def move(view, seed): pass", "must define move with one argument"),
        (
            b"\nimport not_there",
            r"raised ModuleNotFoundError: No module named 'not_there' \(bot.py, line 2\)",
        ),
        (b"def move(view): return 7", "returned 7, but a move is a dict"),
        (b"def move(view): return {'word': print}", "cannot hold a builtin_function"),
        (b"def move(view): return {'word': 'x' * 70_000}", "a move of over 65536 bytes"),
        (b"def move(view): return {(1, 2): {}, 'type': []}", "its “type” must be say"),
        (b"def move(view): return {'type': 'kick'}", "its “type” must be say, not 'kick'"),
    ],
)
def test_a_file_that_cannot_work_says_why(tmp_path, content, cause):
    (tmp_path / "bot.py").write_bytes(content)
    with pytest.raises(BotFault, match=cause):
        first_move(tmp_path / "bot.py")


@pytest.mark.parametrize(("name", "cause"), [("gone.py", "does not exist"), ("", "is a folder")])
def test_a_path_that_is_no_file_says_so(tmp_path, name, cause):
    with pytest.raises(BotFault, match=cause):
        BotFile.read(str(tmp_path / name))
