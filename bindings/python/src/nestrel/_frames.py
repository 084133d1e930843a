"""Calls that can take long or call back: their bounds, Ctrl-C, and the exceptions of their callbacks."""

import itertools
import threading
import time
import weakref
from collections.abc import Callable
from typing import Any

from . import _daemons
from ._context import Scope, scope
from ._errors import ClosedError, check
from ._library import ffi, lib


def _new(function: Any, kind: str, *arguments: Any) -> Any:
    out = ffi.new(f"nestrel_{kind} **")
    try:
        check(function(*arguments, out))
    finally:
        owned = ffi.gc(out[0], getattr(lib, f"nestrel_{kind}_free"))
    return owned


# Its clones share its scratch memory, which so stays warm from call to call.
_SHARED = _new(lib.nestrel_context_new, "context")


class _Frame:
    """One call in progress."""

    def __init__(self, bounds: Scope) -> None:
        self.failure: BaseException | None = None
        self.token = _new(lib.nestrel_token_new, "token")
        self.context = _new(lib.nestrel_context_clone, "context", _SHARED)
        check(lib.nestrel_context_set_token(self.context, self.token))
        for limit, value in bounds.limits.items():
            check(lib.nestrel_context_set_limit(self.context, limit, value))
        if bounds.deadline is not None:
            check(lib.nestrel_context_set_timeout(self.context, max(0, bounds.deadline - time.monotonic_ns())))

    def is_cancelled(self) -> bool:
        return bool(lib.nestrel_context_check(self.context) == lib.NESTREL_STATUS_CANCELLED)


class _Thread(threading.local):
    frame: _Frame | None = None
    # That of an earlier call without bounds which went well. To make one takes longer than a small call.
    spare: _Frame | None = None


_thread = _Thread()


def run(work: Callable[[Any], int], before_restart: Callable[[], None] | None) -> None:
    """Gives a C context to `work`, and raises what its status stands for.

    If Ctrl-C stops the work but the program's handler raises nothing, it starts again, as a system call would.
    """
    bounds = scope.get()
    is_unbounded = not bounds.limits and bounds.deadline is None
    while True:
        frame = _thread.spare if is_unbounded else None
        if frame is None or frame.is_cancelled():
            frame = _Frame(bounds)
        _thread.spare = None
        status = _attempt(work, frame, bounds)
        if frame.failure is not None:
            try:
                raise frame.failure
            finally:
                # The traceback leads here, and the cycle would keep the call's objects alive.
                frame.failure = None
        if status == lib.NESTREL_STATUS_OK and is_unbounded:
            _thread.spare = frame
            return None
        if status != lib.NESTREL_STATUS_CANCELLED or bounds.is_cancelled() or not frame.is_cancelled():
            return check(status)
        _daemons.end_if_exiting()
        if before_restart:
            before_restart()


def _attempt(work: Callable[[Any], int], frame: _Frame, bounds: Scope) -> int:
    outer = _thread.frame
    outer_context = outer.context if outer else ffi.NULL
    gets_signals = threading.get_ident() == threading.main_thread().ident
    cancel_on_interrupt = lib.nestrel_python_cancel_on_interrupt
    try:
        _thread.frame = frame
        bounds.attach(frame.token)
        if gets_signals:
            cancel_on_interrupt(frame.context)
        else:
            _daemons.tokens.add(frame.token)
            _daemons.end_if_exiting()
        return work(frame.context)
    finally:
        # KeyboardInterrupt can follow any call, so nothing is called before the handler is put back.
        _thread.frame = outer
        if gets_signals:
            cancel_on_interrupt(outer_context)
        _daemons.tokens.discard(frame.token)
        bounds.detach(frame.token)


class Host:
    """The `data` of callbacks.

    C gets a number and no reference, so the collector can free an object that refers to its own provider, and a
    callback can never meet freed memory.
    """

    _numbers = itertools.count(1)
    _living: "weakref.WeakValueDictionary[int, Host]" = weakref.WeakValueDictionary()

    def __init__(self, value: Any) -> None:
        number = next(self._numbers)
        self.value = value
        self.data = ffi.cast("void *", number)
        self._living[number] = self


def callback(signature: Any, *, polls: bool = False) -> Callable[[Callable[..., None]], Any]:
    """Makes a C callback of a function that takes a host's value in place of `data`.

    What it raises comes out of the call in progress. The library counts a callback as one quick step, so one that runs
    users' code `polls` for cancellation and the deadline.
    """

    def decorate(function: Callable[..., None]) -> Any:
        def enter(data: Any, *arguments: Any) -> Any:
            if polls and _thread.frame and (stop := lib.nestrel_context_check(_thread.frame.context)):
                return stop
            host = Host._living.get(int(ffi.cast("uintptr_t", data)))
            if host is None:
                raise ClosedError("the provider was closed during the call")
            function(host.value, *arguments)
            return lib.NESTREL_STATUS_OK

        # Unlike `except`, `onerror` also gets a KeyboardInterrupt that strikes as the function starts.
        return ffi.callback(signature, enter, error=lib.NESTREL_STATUS_CALLBACK, onerror=_keep_failure)

    return decorate


def _keep_failure(_class: object, error: BaseException, traceback: Any) -> None:
    if _thread.frame and _thread.frame.failure is None:
        _thread.frame.failure = error.with_traceback(traceback)


def field_type(table: str, name: str) -> Any:
    """The signature of a callback in one of the header's tables."""
    return dict(ffi.typeof(table).fields)[name].type
