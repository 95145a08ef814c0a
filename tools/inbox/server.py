"""Putting the inbox together, and listening on loopback."""

import socket
from contextlib import suppress

import uvicorn
from starlette.applications import Starlette
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles

from ...indexer.errors import BynameError
from ...indexer.store.collection import Collection
from . import claims, comparing, entities, sources, stories
from .access import HOST, Access, home_secret
from .pages import Inbox, common_routes, crashed, not_found


class Server:
    """It listens from the start, so its `link` can be opened at once. Port 0 takes a free one."""

    def __init__(self, collection: Collection, port: int) -> None:
        collection.engine  # noqa: B018 (a wrong URL fails here, and threads share the one connection)
        try:
            self._socket = socket.create_server((HOST, port))
        except OSError as error:
            mend = "Unless the inbox is open there already, choose another --port."
            raise BynameError(f"Port {port} cannot be used: {error.strerror}. {mend}") from None
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each page would wait 40 ms for an ACK
        self.access = Access(home_secret(collection.settings.home), self._socket.getsockname()[1])
        self.link, self.inbox = self.access.link, Inbox(collection, self.access.base)
        routes = [*stories.routes, *claims.routes, *comparing.routes, *entities.routes, *sources.routes, *common_routes]
        routes.append(Mount("/static", StaticFiles(packages=[(__package__ or "", "static")])))
        app = Starlette(
            routes=[Mount(self.access.base, routes=routes)], exception_handlers={404: not_found, 500: crashed}
        )
        app.state.inbox = self.inbox
        # No access log: the first request holds the secret.
        config = uvicorn.Config(
            self.access.guard(app), log_level="error", access_log=False, lifespan="off", ws="none",
            proxy_headers=False, server_header=False, timeout_graceful_shutdown=2,
        )  # fmt: skip
        self._uvicorn = uvicorn.Server(config)

    def run(self) -> None:
        """Until `stop`, or Ctrl-C."""
        self.inbox.catch_up()
        with self._socket, suppress(KeyboardInterrupt):
            self._uvicorn.run([self._socket])

    def stop(self) -> None:
        self._uvicorn.should_exit = True
