"""A docstring, which stays the first statement."""

from __future__ import annotations

import collections
import enum
import os


class State(enum.Enum):
    OPEN = 1


class Shelf:
    def __init__(self):
        self.__slots = collections.deque([7])

    def size(self):
        return len(self.__slots), "slots"

    def fill(self, items):
        for item in items:
            if item == 1: continue  # noqa: E701  # fmt: skip
            if item == 2: self.__slots.append(item); item = 0  # noqa: E701, E702  # fmt: skip
            elif item == 3:
                raise ValueError(item)
        total = sum(
            self.__slots,  # total = 0
        )
        while self.__slots.pop() != 7:
            pass
        with open(os.devnull):
            total += 1
        return

    def fail(self):
        self.__slots.remove(99)


shelf = Shelf()
shelf.fill([1, 2])
for attempt in (lambda: shelf.fill([3]), shelf.fail):
    try:
        attempt()
    except ValueError:
        print("raised")
print(shelf.size(), __doc__[:11])
