"""Calls a C function by the header's one convention: the object, then the inputs, then the results."""

import functools
from collections.abc import Callable
from typing import Any

from . import _frames
from ._arguments import Contents, encode, unsigned
from ._errors import check
from ._handle import Handle, in_use
from ._library import ffi, lib

_BOOL, _CHAR, _DOUBLE, _TEXT, _CONTEXT = map(ffi.typeof, ("bool", "char", "double", "char *", "nestrel_context *"))


def call(function: Any, *arguments: Any, before_restart: Callable[[], None] | None = None) -> Any:
    """Gives the function's result, or a list if it has several.

    A string stands for a text and its length, and the context is that of the open blocks. A new handle comes back as a
    pointer that owns it, a view as a copy, and NULL as None.
    """
    parameters, context_at, is_framed = _signature(function)
    inputs: list[Any] = []
    outputs: list[Any] = []
    key = id(inputs)
    try:
        in_use[key] = arguments
        for argument in arguments:
            inputs += _converter(parameters[len(inputs)])(argument)
        outputs += [ffi.new(parameter) for parameter in parameters[len(inputs) :]]
        given = inputs + outputs
        if context_at is not None:
            _frames.run(lambda context: function(*given[:context_at], context, *given[context_at:]), before_restart)
        elif is_framed:
            _frames.run(lambda _: function(*given), before_restart)
        else:
            check(function(*given))
    finally:
        del in_use[key]
        # A call that Ctrl-C came too late to stop has made its handles all the same.
        results = [_manage(output[0]) for output in outputs]
    if len(results) > 1:
        results = _copy_views(results)
    return results[0] if len(results) == 1 else results


def flag(function: Any, *arguments: Any) -> bool:
    """Calls a function whose result is a `bool`."""
    return bool(call(function, *arguments))


def number(function: Any, *arguments: Any) -> int:
    """Calls a function whose result is an integer."""
    return int(call(function, *arguments))


def text(function: Any, *arguments: Any) -> str:
    """Calls a function that ends in a write callback."""
    return raw(function, *arguments).decode()


def raw(function: Any, *arguments: Any) -> bytes:
    """The same for a function whose bytes need not be UTF-8."""
    written = bytearray()
    host = _frames.Host(written.extend)
    call(function, *arguments, write, host.data, before_restart=written.clear)
    return bytes(written)


def lines(function: Any, *arguments: Any) -> tuple[str, ...]:
    """Calls a function that writes whole lines."""
    return tuple(text(function, *arguments).split("\n")[:-1])


@_frames.callback("nestrel_write_callback")
def write(take: Callable[[bytes], object], piece: Any, length: int) -> None:
    take(ffi.unpack(piece, length))


@functools.cache
def _signature(function: Any) -> tuple[list[Any], int | None, bool]:
    """The parameters but for the context, the place of that, and whether one is a callback."""
    parameters = ffi.typeof(function).args
    context_at = parameters.index(_CONTEXT) if _CONTEXT in parameters else None
    others = [parameter for parameter in parameters if parameter is not _CONTEXT]
    return others, context_at, any(parameter.kind == "function" for parameter in parameters)


@functools.cache
def _converter(parameter: Any) -> Callable[[Any], tuple[Any, ...]]:
    if parameter is _BOOL:
        return lambda value: (bool(value),)
    if parameter is _DOUBLE:
        return lambda value: (value,)
    if parameter.kind == "primitive":
        bits = 8 * ffi.sizeof(parameter)
        return lambda value: (unsigned(value, bits),)
    if parameter is _TEXT:
        return _text_and_length
    if _destructor(parameter):
        return functools.partial(_pointer, parameter)
    return lambda value: (value,)


def _text_and_length(value: str | Contents) -> tuple[bytes, int]:
    encoded = value if isinstance(value, Contents) else encode(value)
    return encoded, len(encoded)


def _pointer(parameter: Any, value: object) -> tuple[Any]:
    pointer = value._open(parameter) if isinstance(value, Handle) else value
    if not (pointer is ffi.NULL or (isinstance(pointer, ffi.CData) and ffi.typeof(pointer) is parameter)):
        expected = parameter.item.cname.rpartition("nestrel_")[2].capitalize()
        raise TypeError(f"expected nestrel.{expected}, not {type(value).__name__}")
    return (pointer,)


@functools.cache
def _destructor(c_type: Any) -> Any:
    """The `_free` of a type of handle, and None for any other type."""
    if c_type.kind == "pointer" and c_type.item.kind == "struct":
        return getattr(lib, c_type.item.cname.removeprefix("struct ") + "_free", None)
    return None


def _manage(result: Any) -> Any:
    if isinstance(result, ffi.CData) and (free := _destructor(ffi.typeof(result))):
        return ffi.gc(result, free) if result else None
    return result


def _copy_views(results: list[Any]) -> list[Any]:
    """The views of one call share its last result as their length."""
    if isinstance(results[0], ffi.CData) and not _destructor(ffi.typeof(results[0])):
        return [_copy(view, results[-1]) for view in results[:-1]]
    return results


def _copy(view: Any, length: int) -> Any:
    element = ffi.typeof(view).item
    if element is _CHAR:
        return ffi.unpack(view, length).decode() if view else None
    if element.kind == "struct":
        return tuple(tuple(getattr(view[index], name) for name, _ in element.fields) for index in range(length))
    return tuple(ffi.unpack(view, length)) if length else ()
