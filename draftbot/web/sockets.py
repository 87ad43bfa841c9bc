"""The server's socket, which can be opened before the server is imported."""

import socket

from draftbot.core.errors import DraftbotError
from draftbot.core.messages import Action


def listening(host: str, port: int) -> socket.socket:
    """Raises DraftbotError."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except (OSError, TypeError) as error:
        reason = str(getattr(error, "strerror", error)).partition(" (while")[0]
        raise DraftbotError(
            f"cannot serve on {host} port {port}: {reason}.",
            Action.CHANGE("port"),
            Action.CHANGE("host"),
        ) from error
    # Otherwise each answer's body waits 40 ms for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def address_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = socket.gethostname() if host in ("0.0.0.0", "::") else host
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"
