"""A small web server on loopback, on which an operator's services are played."""

import threading
from http.server import ThreadingHTTPServer


class WebServer(ThreadingHTTPServer):
    """It answers at `origin` from a thread of its own. `tls` is an `ssl.SSLContext`."""

    request_queue_size = 128

    def __init__(self, handler, port=0, tls=None):
        super().__init__(("127.0.0.1", port), handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.origin = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def stop(self):
        self.shutdown()
        self.server_close()

    def __exit__(self, *_):
        self.stop()

    def handle_error(self, request, client_address):
        """A node may be killed in the middle of a request, or hang up on a slow or long answer."""
