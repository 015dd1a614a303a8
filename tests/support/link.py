"""A TCP proxy on loopback that fails on demand."""

import asyncio
import contextlib
import threading

from tests.support.processes import free_port

UP = "up"
DOWN = "down"
BOTH = (UP, DOWN)


class Link:
    """Listens on `port` and forwards to `target_port`. UP is towards the target, DOWN is back.

    It has a thread of its own, so its methods can be called from any test, and have taken effect on return.
    """

    def __init__(self, target_port):
        self.target_port = target_port
        self.port = free_port()
        self.received = {UP: 0, DOWN: 0}
        self._refusing = False
        self._delay = {UP: 0, DOWN: 0}
        self._open = {UP: asyncio.Event(), DOWN: asyncio.Event()}
        self._transports = set()
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.close()

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    @property
    def ws_url(self):
        return f"ws://127.0.0.1:{self.port}/ws"

    @property
    def redis_url(self):
        return f"redis://127.0.0.1:{self.port}"

    def start(self):
        self._thread.start()
        self._server = self._run(asyncio.start_server(self._serve, "127.0.0.1", self.port, backlog=1024))
        self.heal()
        return self

    def cut(self):
        """Reset every connection, losing whatever is held, and reset new ones until `heal`."""
        self._refusing = True
        self.drop_connections()

    def drop_connections(self):
        """Reset every connection, losing whatever is held. New ones are accepted."""
        self._call(lambda: [transport.abort() for transport in list(self._transports)])

    def black_hole(self, direction=None):
        """Deliver nothing, not even a close, in one direction or both. Neither end is told.

        As with real TCP, what was held arrives after `heal`; `cut` first to lose it.
        `received` keeps counting, so a test can wait until a reply is being held.
        """
        self._call(lambda: [self._open[way].clear() for way in _ways(direction)])

    def delay(self, seconds, direction=None):
        """Deliver everything this much later, in order, in each direction or in one."""
        self._delay.update(dict.fromkeys(_ways(direction), seconds))

    def heal(self):
        self._refusing = False
        self.delay(0)
        self._call(lambda: [gate.set() for gate in self._open.values()])

    def close(self):
        if self._loop.is_closed():
            return
        self._run(self._shut_down())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def _run(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop).result()

    def _call(self, function):
        async def call():
            function()

        self._run(call())

    async def _shut_down(self):
        self._refusing = True
        self._server.close()
        while tasks := asyncio.all_tasks() - {asyncio.current_task()}:
            for transport in list(self._transports):
                transport.abort()
            for gate in self._open.values():
                gate.set()
            await asyncio.wait(tasks, timeout=0.05)

    async def _serve(self, near_reader, near_writer):
        transports = [near_writer.transport]
        try:
            if self._refusing:
                return
            self._transports.update(transports)
            far_reader, far_writer = await asyncio.open_connection("127.0.0.1", self.target_port)
            transports.append(far_writer.transport)
            self._transports.update(transports)
            await asyncio.gather(
                self._pipe(near_reader, far_writer, UP), self._pipe(far_reader, near_writer, DOWN)
            )
        except OSError:
            pass
        finally:
            for transport in transports:
                transport.close()
            self._transports.difference_update(transports)

    async def _pipe(self, reader, writer, way):
        held = asyncio.Queue(maxsize=4096)

        async def receive():
            with contextlib.suppress(OSError):
                while chunk := await reader.read(65536):
                    self.received[way] += len(chunk)
                    await held.put((self._loop.time() + self._delay[way], chunk))
            await held.put((self._loop.time() + self._delay[way], b""))

        receiving = asyncio.create_task(receive())
        with contextlib.suppress(OSError):
            while True:
                due, chunk = await held.get()
                await asyncio.sleep(max(0, due - self._loop.time()))
                await self._open[way].wait()
                if not chunk or writer.is_closing():
                    break
                writer.write(chunk)
                await writer.drain()
        receiving.cancel()
        writer.close()


def _ways(direction):
    assert direction in (None, *BOTH), f"The direction is {UP!r} or {DOWN!r}."
    return [direction] if direction else BOTH
