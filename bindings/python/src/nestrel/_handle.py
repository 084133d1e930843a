"""The ownership of C handles."""

from typing import Any, NoReturn, Self

from ._errors import BusyError, ClosedError

# The arguments of each call in progress.
in_use: dict[int, tuple[object, ...]] = {}


class Handle:
    """Owns a C handle, which is freed with its last reference. A call holds one too, so none can dangle."""

    _pointer: Any = None
    # The hosts of the callbacks that the handle can reach, in nested lists.
    _hosts: list[object] | None = None

    def __init__(self) -> None:
        raise TypeError(f"{type(self).__name__} objects are made by other calls; see help({type(self).__name__})")

    @classmethod
    def _adopt(cls, pointer: Any, hosts: list[object] | None = None) -> Self:
        self = cls.__new__(cls)
        self._pointer, self._hosts = pointer, hosts
        return self

    def _open(self, c_type: Any = None) -> Any:
        """The pointer, for a parameter of this type."""
        pointer = self._pointer
        if pointer is None:
            raise ClosedError(f"the {type(self).__name__} is closed")
        return pointer

    def close(self) -> None:
        """Frees the memory now, and not when the object is collected. What was made from it stays usable.

        Closing twice does nothing. Any other use afterwards raises `ClosedError`.

        Raises:
            BusyError: A call is using the object, which stays open.
        """
        if any(argument is self for arguments in in_use.copy().values() for argument in arguments):
            raise BusyError(f"the {type(self).__name__} is in use by another call")
        self._pointer = self._hosts = None

    def __enter__(self) -> Self:
        self._open()
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __reduce__(self) -> NoReturn:
        raise TypeError(f"{type(self).__name__} objects cannot be copied or pickled")

    def _summary(self) -> str:
        return ""

    def __repr__(self) -> str:
        summary = "closed" if self._pointer is None else self._summary()
        return f"<nestrel.{type(self).__name__}{summary and ': '}{summary}>"
