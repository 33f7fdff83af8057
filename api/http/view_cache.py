"""The cache of rendered views. Between two entries, a table's tools ask for the same few again and again."""

from collections import OrderedDict
from typing import NamedTuple

from api.http.responses import View
from projections.visibility.audience import Viewer

CAPACITY = 2 * 2**20  # in bytes
_OVERHEAD = 2_000  # of the objects that hold one view


class ViewKey(NamedTuple):
    """All that a view depends on. A head's hash stands for every entry up to it, so no view goes stale."""

    head_hash: str
    viewer: Viewer
    language: str
    path: str
    query: bytes
    link_key: str | None  # which a page's `next` repeats


class ViewCache:
    """Drops the least recently used first. Only the event loop uses it, so it needs no lock."""

    def __init__(self) -> None:
        self._views: OrderedDict[ViewKey, View] = OrderedDict()
        self._size = 0

    def get(self, key: ViewKey) -> View | None:
        if view := self._views.get(key):
            self._views.move_to_end(key)
        return view

    def put(self, key: ViewKey, view: View) -> None:
        if key not in self._views and _size(key, view) <= CAPACITY // 8:
            self._views[key] = view
            self._size += _size(key, view)
            while self._size > CAPACITY:
                self._size -= _size(*self._views.popitem(last=False))


def _size(key: ViewKey, view: View) -> int:
    return len(view.body) + len(key.path) + len(key.query) + _OVERHEAD
