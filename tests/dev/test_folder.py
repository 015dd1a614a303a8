"""Which temporary folders the next start removes."""

import tempfile
from contextlib import ExitStack

from sporefield.dev.folder import temporary_folder
from sporefield.store.embedded.process import try_lock

LOCKS = ("sporefield.lock", "redis.lock")
FILES = ("temporary", *LOCKS)


def test_only_a_folder_of_its_own_that_nothing_uses_is_removed(tmp_path, monkeypatch):
    def make(name, files=FILES):
        (folder := tmp_path / name).mkdir()
        for file in files:
            (folder / file).touch()
        return folder

    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    used = [make(f"sporefield-dev-{lock}") / lock for lock in LOCKS]
    make("sporefield-dev-starting", FILES[:2])
    make("sporefield-dev-data", LOCKS)
    (tmp_path / "sporefield-dev-link").symlink_to(make("elsewhere"))
    kept = set(tmp_path.rglob("*"))
    make("sporefield-dev-killed")
    with ExitStack() as stack:
        assert all(try_lock(stack.enter_context(lock.open())) for lock in used)
        stack.enter_context(temporary_folder())
    assert set(tmp_path.rglob("*")) == kept
