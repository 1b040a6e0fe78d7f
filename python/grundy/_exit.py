"""Ends the calls that daemon threads are in when Python exits.

Python ends such a thread wherever it next asks for the GIL. Within a native call, that aborts the process.
"""

import atexit
import ctypes
import sys
import threading
import time
from traceback import walk_stack

# How long the threads are waited for. One that is blocked for longer is not likely to wake before the end.
_GRACE_SECONDS = 2.0

_exiting_thread: int | None = None


def refuse_after_exit() -> None:
    if _exiting_thread not in (None, threading.get_ident()):
        raise SystemExit


def _threads_in_calls() -> list[int]:
    return [
        thread
        for thread, top in sys._current_frames().items()
        if thread != _exiting_thread
        and any(frame.f_globals.get("__package__") == __package__ for frame, _ in walk_stack(top))
    ]


@atexit.register
def _end_calls() -> None:
    global _exiting_thread
    _exiting_thread, deadline = threading.get_ident(), time.monotonic() + _GRACE_SECONDS
    for thread in _threads_in_calls():
        ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), ctypes.py_object(SystemExit))
    while _threads_in_calls() and time.monotonic() < deadline:
        time.sleep(0.01)
