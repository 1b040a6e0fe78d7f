"""Several heaps, a heap with a state, and the rules that are no strings."""

import itertools
import re
from functools import cache

import numpy as np
import pytest
from games import kayles, mex, slow_values, squares

import grundy
from grundy import Rules

SHAPE = (5, 6, 7)
CONE = {"rays": [(1, 0, 0), (0, 0, 2)], "steps": [(0, 1, 1)], "cones": [((0, 1, 0), [(1, 1, 0), (0, 0, 1)])]}


def cone(heaps):
    taken = [(n, 0, 0) for n in range(1, 9)] + [(0, 0, 2 * n) for n in range(1, 9)] + [(0, 1, 1)]
    taken += [(n, n + 1, m) for n in range(9) for m in range(9)]
    left = [tuple(heap - amount for heap, amount in zip(heaps, move, strict=True)) for move in taken]
    return [rest for rest in left if min(rest) >= 0]


@cache
def value(heaps):
    return mex(map(value, cone(heaps)))


@cache
def loses_misere(heaps):
    return bool(cone(heaps)) and not any(map(loses_misere, cone(heaps)))


@cache
def lasts(heaps):
    after = [lasts(rest) for rest in cone(heaps)]
    return 1 + min([moves for moves in after if moves % 2 == 0] or [max(after, default=-1)])


def array(function):
    return np.array([function(heaps) for heaps in itertools.product(*map(range, SHAPE))]).reshape(SHAPE)


@pytest.mark.parametrize("rules", [CONE, {"rule": cone}])
def test_each_measure_is_that_of_the_definition(rules):
    grid, outcomes = grundy.Grid(SHAPE, **rules), grundy.Outcomes(SHAPE, **rules)
    misere, remoteness = grundy.Outcomes(SHAPE, **rules, misere=True), grundy.Remoteness(SHAPE, **rules)
    assert np.array_equal(grid.values(), array(value))
    assert np.array_equal(outcomes, array(value) == 0)
    assert np.asarray(outcomes).dtype == bool
    assert misere.zeros() == [tuple(heaps) for heaps in np.argwhere(array(loses_misere))]
    assert np.array_equal(grundy.remoteness(SHAPE, **rules), array(lasts))
    for heaps in [(4, 5, 6), (3, 0, 2), (0, 0, 0), (1, 0, 2)]:
        for player, is_lost in [(outcomes, lambda rest: not value(rest)), (misere, loses_misere)]:
            assert player.outcome(heaps) == "NP"[is_lost(heaps)]
            assert {move.to[0] for move in player.winning_moves(heaps)} == set(filter(is_lost, cone(heaps)))
        for player in [remoteness, grundy.Map(cone)]:
            best = player.best_move(heaps)
            assert (
                (lasts(best.to[0]) + 1 if best else 0) == lasts(heaps) == grundy.Map(cone).remoteness(heaps)
            )


@pytest.mark.parametrize(
    "key",
    [
        *[np.s_[1, 2, 3], np.s_[-1, -2, 0], np.s_[2], np.s_[:, 1], np.s_[..., 2], np.s_[1, ..., ::-2]],
        *[
            np.s_[1:4, 5:0:-2, 3],
            np.s_[3:3],
            np.s_[:, :, 2 : 10**30 : 10**30],
            np.s_[...],
            np.s_[np.int8(1), :99],
        ],
    ],
)
def test_a_grid_is_indexed_like_its_array(key):
    for grid in [grundy.Grid(SHAPE, **CONE), grundy.Outcomes(SHAPE, **CONE)]:
        assert np.array_equal(grid[key], np.asarray(grid)[key])
        assert np.asarray(grid[key]).dtype == np.asarray(grid).dtype


def test_a_slice_of_outcomes_does_not_need_all_the_cells():
    outcomes = grundy.Outcomes((30_000, 30_000), Rules.wythoff(2), memory_limit=10**7)
    assert outcomes[6_765, 10_945:10_948].tolist() == [False, True, False]


def test_the_families_have_their_known_answers():
    """Project Euler 260 and 665, and Moore (1910)."""
    assert sum(map(sum, grundy.Outcomes((101,) * 3, Rules.wythoff(3)).zeros(distinct=True))) == 173_895
    five_rays = grundy.Outcomes((101, 101), Rules.wythoff(2), rays=[(1, 2)], symmetric=True)
    assert sum(n + m for n, m in five_rays.zeros(distinct=True) if n + m <= 100) == 1_164
    moore = grundy.Outcomes((8,) * 4, Rules.moore(4, 2))
    assert not moore.counterexample(
        lambda heaps: all(sum(h >> bit & 1 for h in heaps) % 3 == 0 for bit in range(3))
    )
    assert grundy.Outcomes((3,) * 4, Rules.slow(4, range(2, 5))).outcome((0, 1, 2, 2)) == "P"
    assert grundy.Grid((6,) * 3, Rules.exact(3, 3)).value_counterexample(min) is None
    circular = grundy.Outcomes((4,) * 6, Rules.circular(6, 3))
    assert circular.counterexample(lambda heaps: heaps[:3] == heaps[3:]) == (0, 1, 0, 1, 0, 1)


def test_a_formula_is_tested_and_a_period_observed():
    nim = grundy.Grid((40, 40), rays=[(1, 0), (0, 1)])
    assert nim.value_counterexample(lambda heaps: heaps[0] ^ heaps[1]) is None
    assert nim.value_counterexample(lambda heaps: heaps[1] - heaps[0]) == (1, 0)
    assert nim.observed_period(0, (0, 3)) == grundy.ObservedPeriod(0, 4, 4)
    with pytest.raises(ZeroDivisionError):
        nim.counterexample(lambda heaps: 1 / heaps[0] > 0)


def test_an_edge_changes_no_value():
    small, large = (grundy.Grid(shape, rays=[(1, -1), (0, 1)]) for shape in [(5, 5), (9, 30)])
    assert np.array_equal(small, large[:5, :5])


@pytest.mark.parametrize(
    ("call", "kind", "cause"),
    [
        (
            lambda: grundy.Outcomes((5, 5), rays=[(1, 0), (1, 0, 0)]),
            ValueError,
            "3 heap(s), and the game has 2",
        ),
        (lambda: grundy.Outcomes((5, 5), steps=[(-1, 1)]), ValueError, "could cycle"),
        (lambda: grundy.Outcomes((10**8,) * 2, Rules.wythoff(2)), ValueError, "number of cells"),
        (lambda: grundy.Outcomes((5, 5), cones=[(1, 0)]), TypeError, "a base and a list of generators"),
        (lambda: grundy.Outcomes((5, 5), rays=(1, 0)), TypeError, "a ray must be a tuple of integers"),
        (lambda: grundy.Outcomes((5, 5), Rules.moore(2, 3)), ValueError, "3 of 2 heaps"),
        (
            lambda: grundy.Outcomes((5, 5), Rules.wythoff(2)).winning_move([(1, 2)]),
            TypeError,
            "A list is a sum",
        ),
        (lambda: grundy.Outcomes((5, 5), Rules.wythoff(2)).counterexample(sum), TypeError, "True or False"),
        (lambda: grundy.Outcomes((5, 5), Rules.wythoff(2))[1, 2, 3], ValueError, "beyond the grid of 5 by 5"),
        (lambda: grundy.Outcomes((10**5,) * 2, steps=[(1, 1)], memory_limit=10**7), MemoryError, "memory"),
        (lambda: grundy.Grid(SHAPE, cone).zeros(distinct=True), ValueError, "symmetries of a function"),
        (lambda: grundy.Grid(SHAPE, **CONE).observed_period(3, (0, 0, 0)), ValueError, "3 axes"),
        (lambda: grundy.HeapWithState([(0, 0, 0)]), ValueError, "could cycle"),
        (lambda: grundy.HeapWithState([(0, 1)]), ValueError, "(state, take, next)"),
        (lambda: grundy.HeapWithState([(0, 50, 0)], to=60), ValueError, "prove no period"),
        (lambda: grundy.values([2, 0], 5), ValueError, "a member of a subtraction set"),
        (lambda: grundy.values(range(1, 10**12), 5), ValueError, "over the limit"),
        (
            lambda: grundy.values(grundy.ByValue(lambda heap, earlier: [earlier[heap]]), 5),
            ValueError,
            "reads heap 0",
        ),
    ],
)
def test_bad_input_names_its_cause(call, kind, cause):
    with pytest.raises(kind, match=re.escape(cause)):
        call()


def test_a_heap_with_a_state_has_the_values_of_a_map():
    moves = [(last, take, take) for last in range(7) for take in range(1, 7) if take != last]
    game = grundy.HeapWithState(moves)
    slow = grundy.Map(
        lambda at: [(at[0] - take, to) for state, take, to in moves if state == at[1] and take <= at[0]]
    )
    assert game.values(200).tolist() == [
        [slow.value((heap, state)) for state in range(7)] for heap in range(200)
    ]
    assert (game.states, game.period, game.value(10**100, 3)) == (7, 28, slow.value((144, 3)))
    assert [(144 - take, to) for take, to in game.winning_moves(10**100, 3)] == [
        move.to[0] for move in slow.winning_moves((144, 3))
    ]
    assert game.period % game.period_of(0)[1] == 0


def test_a_table_has_remoteness_through_sums():
    table, slow = (
        grundy.Table("Kayles", 12),
        grundy.Map(lambda heap: [list(option) for option in kayles(heap)]),
    )
    assert table.remoteness().tolist() == [slow.remoteness(heap) for heap in range(12)]
    assert slow.remoteness(list(table.best_move(11).to)) + 1 == slow.remoteness(11)


def test_a_collection_is_a_subtraction_set():
    for members in [[9, 1, 4], (1, 4, 9), {1, 4, 9}, np.array([1, 4, 9])]:
        assert grundy.values(members, 16).tolist() == slow_values(squares, 16)
        assert grundy.period(members).rule == "sub:1,4,9"
    assert [record["period"] for record in grundy.sweep([[1, 2], range(1, 4)], to=100)] == [3, 4]


def test_a_rule_may_read_earlier_values():
    ruler = grundy.ByValue(lambda coin, earlier: [earlier.sum(first, coin) for first in range(coin + 1)])
    assert grundy.values(ruler, 300).tolist() == [coin & -coin for coin in range(1, 301)]
    halves = grundy.ByValue(lambda heap, earlier: list(earlier)[(heap + 1) // 2 :])
    assert grundy.Map(halves).value(40) == 20
    assert grundy.Table(ruler, 9).winning_move([7, 2]).to_value == 1


def test_a_b_file_is_written_whole_or_not_at_all(tmp_path):
    path = tmp_path / "b.txt"
    grundy.write_bfile(path, grundy.Table("0.137", 4), offset=1)
    with pytest.raises(ValueError, match="negative"):
        grundy.write_bfile(path, [1, -1])
    assert path.read_bytes() == b"1 0\n2 1\n3 1\n4 2\n"
    with pytest.raises(FileNotFoundError, match="absent"):
        grundy.write_bfile(tmp_path / "absent" / "b.txt", grundy.values("0.137", 4))
