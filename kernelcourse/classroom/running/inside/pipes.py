"""A worker's end of its conversation with the grader: pickles in, and lines of JSON out."""

import contextlib
import json
import os
import pickle
import queue
import threading
from collections.abc import Callable
from typing import Any, NoReturn


def serve(answer: Callable[..., dict[str, Any]]) -> NoReturn:
    """Answer each request that comes on standard input, and end as soon as the grader does."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nowhere, stream)
    waiting, own = queue.SimpleQueue[Any](), os.getpid()

    def listen() -> None:
        with contextlib.suppress(Exception):
            while True:
                waiting.put(pickle.load(requests))
        os._exit(0)

    threading.Thread(target=listen, daemon=True).start()
    while True:
        reply = answer(*waiting.get())
        if os.getpid() != own:  # a cell has forked
            os._exit(0)
        replies.write(json.dumps(reply).encode() + b"\n")
        replies.flush()
