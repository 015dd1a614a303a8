"""What runs inside a bot's own process, where it can raise, print, exit or spin without harming a match."""

import asyncio
import inspect
import multiprocessing
import os
import random
import signal
import sys
import threading
import traceback
from collections.abc import Callable
from importlib.machinery import SourceFileLoader
from multiprocessing.connection import Connection
from pathlib import Path
from types import ModuleType
from typing import Any

import msgspec

MAX_MOVE = 1 << 16
"""Bytes."""
_MODULE = "__bot__"


class _Unfit(Exception):
    """Its message says in full what is wrong."""


def tie_to_parent() -> None:
    """End when the parent does, however it ends, and leave Ctrl-C to it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def host(pipe: Connection, path: Path, name: str) -> None:
    """Answer each `(seed, view)` with `(fault, move)`. A view of None means: run the file afresh."""
    tie_to_parent()
    # A daemon may not have children, and a bot may want some.
    multiprocessing.current_process().daemon = False
    # What a bot prints must not end up in the arena's JSON.
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    sys.path.insert(0, str(path.parent))
    sys.argv = [str(path)]
    while True:
        try:
            seed, view = pipe.recv()
        except EOFError:
            return
        random.seed(seed)
        fault, move = None, None
        try:
            if view is None:
                function = _load(path, name)
            else:
                move = function(view)
                move = _plain(asyncio.run(move) if inspect.iscoroutine(move) else move)
        except _Unfit as unfit:
            fault = str(unfit)
        except BaseException as error:
            fault = _explain(error, path)
        sys.stderr.flush()
        pipe.send((fault, move))


def _load(path: Path, name: str) -> Callable[[Any], Any]:
    source = path.read_bytes()
    if source.startswith((b"\xff\xfe", b"\xfe\xff")):
        source = source.decode("utf-16").encode()
    if b"\0" in source:
        raise _Unfit("is not a Python source file")
    module = sys.modules[_MODULE] = ModuleType(_MODULE)
    module.__file__, module.__loader__ = str(path), SourceFileLoader(_MODULE, str(path))
    exec(compile(source, path, "exec"), vars(module))

    function: Callable[[Any], Any] | None = getattr(module, name, None)
    if not callable(function):
        own = [key for key, value in vars(module).items() if getattr(value, "__module__", "") == _MODULE]
        hint = f" (it defines {', '.join(own)}; choose one with {path.name}:{own[-1]})" if own else ""
        raise _Unfit(f"has no function {name}(view){hint}")
    try:
        inspect.signature(function).bind({})
    except TypeError:
        raise _Unfit(f"must define {name} with one argument, the view") from None
    return function


def _plain(move: object) -> Any:
    try:
        encoded = msgspec.msgpack.encode(move, enc_hook=_unwrap)
    except (TypeError, ValueError, OverflowError, RecursionError) as error:
        raise _Unfit(f"returned something that cannot be sent: {error}") from None
    if len(encoded) > MAX_MOVE:
        raise _Unfit(f"returned a move of over {MAX_MOVE} bytes")
    plain = msgspec.msgpack.decode(encoded)
    if plain is not None and not isinstance(plain, dict):
        raise _Unfit(f"returned {move!r:.60}, but a move is a dict")
    return plain


def _unwrap(value: Any) -> object:
    """NumPy's numbers and arrays, and ranges."""
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, range):
        return list(value[:MAX_MOVE])
    raise TypeError(f"a move cannot hold a {type(value).__name__}")


def _explain(error: BaseException, path: Path) -> str:
    if isinstance(error, SyntaxError) and error.filename:
        return f"has a syntax error: {error.msg} ({Path(error.filename).name}, line {error.lineno})"
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if Path(frame.filename).parent == path.parent] or frames
    place = f"({Path(own[-1].filename).name}, line {own[-1].lineno})"
    if isinstance(error, SystemExit):
        return f"exited with {error.code!r} {place}"
    return f"raised {traceback.format_exception_only(error)[-1].strip()[:300]} {place}"
