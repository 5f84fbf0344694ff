"""Loaded into every Python process of a test cluster: stop and record any call past loopback."""

import os
import sys
from pathlib import Path

LOOPBACK = ("127.0.0.1", "::1", "::ffff:127.0.0.1", "localhost")


def watch(event, arguments):
    if event == "socket.getaddrinfo":
        host = arguments[0]
    elif event in ("socket.bind", "socket.connect") and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    else:
        return
    if host not in LOOPBACK:
        with Path(os.environ["STRAY_CALLS"]).open("a") as calls:
            print(event, host, sys.argv[0], file=calls)
        raise OSError(f"{host} is not loopback")


sys.addaudithook(watch)
