"""Games written from their definitions, and the slow solver that is the tests' oracle."""

from functools import cache, reduce
from itertools import count
from operator import xor


def kayles(heap):
    return [(left, heap - take - left) for take in (1, 2) for left in range(heap - take + 1)]


def dawsons_chess(heap):
    whole = [0] if heap in (1, 2) else []
    return whole + [heap - 2] * (heap > 2) + [(left, heap - 3 - left) for left in range(heap - 2)]


def squares(heap):
    return [heap - root**2 for root in range(1, heap + 1) if root**2 <= heap]


def saliquant(heap):
    return (heap - take for take in range(1, heap + 1) if heap % take)


def laskers_nim(heap):
    return [*range(heap), *([part, heap - part] for part in range(1, heap))]


def wythoff(pair):
    row, column = pair
    diagonal = [(row - take, column - take) for take in range(1, min(pair) + 1)]
    return [(less, column) for less in range(row)] + [(row, less) for less in range(column)] + diagonal


SPELLED = {
    "Kayles": kayles,
    "0.137": dawsons_chess,
    "sub:squares": squares,
    "nondivisor": saliquant,
    "4.[3]": laskers_nim,
}


def mex(values):
    seen = set(values)
    return next(value for value in count() if value not in seen)


def parts(option):
    return [option] if isinstance(option, int) else list(option)


def slow_values(rule, stop):
    values = []
    for heap in range(stop):
        values.append(mex(reduce(xor, (values[part] for part in parts(option)), 0) for option in rule(heap)))
    return values


@cache
def slow_wythoff(pair):
    return mex(map(slow_wythoff, wythoff(pair)))


@cache
def wins_misere(rule, heaps):
    followers = [
        tuple(sorted(part for part in [*heaps[:index], *parts(option), *heaps[index + 1 :]] if part))
        for index, heap in enumerate(heaps)
        for option in rule(heap)
    ]
    return not followers or not all(wins_misere(rule, follower) for follower in followers)


class Integer:
    """Like Sage's: a number only through `__index__`."""

    def __init__(self, number):
        self.number = number

    def __index__(self):
        return self.number


def ruler(coin, earlier):
    return [earlier.sum(first, coin) for first in range(coin + 1)]
