import json
import random
from functools import reduce
from itertools import combinations_with_replacement, product
from operator import xor

import numpy as np
import pytest
from games import SPELLED, kayles, mex, parts, slow_values, slow_wythoff, wins_misere, wythoff

import grundy
from grundy import Nimber

RAYS = [(1, 0), (0, 1), (1, 1)]


@pytest.mark.parametrize(("spelling", "function"), SPELLED.items())
def test_the_winning_moves_are_those_of_the_definition(spelling, function):
    values, chance, counts = slow_values(function, 40), random.Random(1), set()
    players = [grundy.Table(spelling, 40), grundy.Table(function, 40)]
    if (found := grundy.period(spelling, to=500)).status == "proved":
        players.append(found)

    def value(heaps):
        return reduce(xor, (values[heap] for heap in heaps), 0)

    for _ in range(100):
        heaps = chance.choices(range(1, 40), k=2)
        expected = {
            (index, tuple(sorted(filter(None, parts(option)))))
            for index, heap in enumerate(heaps)
            for option in function(heap)
            if value(parts(option)) == values[heaps[1 - index]]
        }
        for player in players:
            moves = player.winning_moves(heaps)
            assert player.value(heaps) == value(heaps)
            assert {(move.index, move.to) for move in moves} == expected
            assert all(value(move.apply(heaps)) == 0 for move in moves)
            assert player.winning_move(heaps) in (moves or [None])
        counts.add(min(len(expected), 2))
    assert counts == {0, 1, 2}


@pytest.mark.parametrize(
    ("rule", "known"),
    [
        ("Kayles", (71, 12, 0, "guy-smith")),
        ("sub:2,5,7", (0, 22, 0, "window")),
        ("Lasker's Nim", (1, 4, 4, "automaton")),
        ("Nim", (0, 1, 1, "all-but")),
        ("residue:0.777,0.77", (5351, 252, 0, "guy-smith")),
        ("0.354", (10_061_916, 1180, 0, "sparse-space")),
    ],
)
def test_a_proved_period_plays_heaps_of_any_size(rule, known):
    found = grundy.period(rule, to=3 * 10**7 if rule == "0.354" else None)
    assert (found.status, found.preperiod, found.period, found.saltus, found.theorem) == ("proved", *known)
    turns, rest = divmod(10**100 - found.preperiod, found.period)
    first = grundy.values(rule, found.preperiod + rest + 1)[-1]
    assert found.value(10**100) == int(first) + turns * found.saltus
    heaps = next(heaps for heaps in ([10**100, 2], [10**100, 3], [10**100, 1]) if found.value(heaps))
    assert found.value(found.winning_move(heaps).apply(heaps)) == 0


def test_a_heap_may_have_more_digits_than_python_prints():
    assert grundy.period("Nim").value(10**20_000) == 10**20_000
    for heap in (10**200_001, 1 << 10**8):
        with pytest.raises(ValueError, match="200000 digits"):
            grundy.period("Nim").value(heap)


def test_what_is_not_proved_does_not_answer():
    observed, none = grundy.period(kayles, to=400), grundy.period("0.6", to=400)
    assert (observed.rule, observed.status, observed.period, observed.theorem) == (
        "kayles",
        "observed",
        12,
        None,
    )
    assert (none.status, none.period, none.heaps, none.certificate) == ("none", None, 401, None)
    for question in (observed.value, observed.winning_move, none.value, none.winning_moves):
        with pytest.raises(ValueError, match=r"no period of .* is proved"):
            question(5)


def test_a_checkpoint_carries_a_search_on_and_does_not_change_its_answer(tmp_path):
    path = tmp_path / "run.grundy"
    assert grundy.period("0.16", to=1000, checkpoint=path).status == "none"
    size = path.stat().st_size
    assert grundy.period("0.16", checkpoint=path) == grundy.period("0.16")
    assert path.stat().st_size > size
    assert grundy.period("0.16", to=1000, checkpoint=str(path)) == grundy.period("0.16", to=1000)
    with pytest.raises(ValueError, match="another game"):
        grundy.period("0.6", checkpoint=path)


def test_a_move_into_a_seed_has_its_value():
    moves = grundy.Table("sub:2/seed:1,1", 9).winning_moves([0, 2])
    assert moves == [grundy.Move(0, 0, (), 1), grundy.Move(1, 2, ())]
    with pytest.raises(ValueError, match="another sum"):
        moves[1].apply([0, 3])


def test_a_map_and_both_kinds_of_grid_agree_on_wythoffs_game():
    pairs = list(product(range(12), range(15)))
    grids = [grundy.Grid((12, 15), rays=RAYS), grundy.Grid((12, 15), wythoff)]
    for player in [*grids, grundy.Map(wythoff)]:
        for pair in pairs:
            assert player.value([pair, (2, 2)]) ^ 1 == player.value(pair) == slow_wythoff(pair)
            expected = {(to,) for to in wythoff(pair) if not slow_wythoff(to)}
            assert {move.to or ((0, 0),) for move in player.winning_moves(pair)} == expected
    for grid in grids:
        assert np.asarray(grid).tolist() == [[slow_wythoff((x, y)) for y in range(15)] for x in range(12)]
        assert grid.zeros() == [pair for pair in pairs if not slow_wythoff(pair)]
        with pytest.raises(ValueError, match="12"):
            grid[12, 0]


def test_a_row_of_wythoffs_game_shows_its_additive_period():
    assert grundy.Grid((3, 200), rays=RAYS).observed_row_period(1) == grundy.ObservedPeriod(0, 3, 3)


def test_a_map_takes_any_hashable_position_at_any_depth():
    def cut(word):
        return [[word[:at], word[at + take :]] for take in (1, 2) for at in range(len(word) - take + 1)]

    words = grundy.Map(cut)
    assert words.value("x" * 11) == 6
    assert sorted(words.items()) == [
        ("x" * heap, value) for heap, value in enumerate(slow_values(kayles, 12))
    ]
    assert grundy.Map(lambda heap: [heap - 1] * (heap > 0)).value(200_001) == 1
    with pytest.raises(ValueError, match="cycle"):
        grundy.Map(lambda side: [not side]).value(True)


def test_nimbers_multiply_by_the_definition():
    for left, right in product(range(17), repeat=2):
        a, b = Nimber(left), Nimber(right)
        assert a * b == mex(int(x * b + a * y + Nimber(x) * y) for x in range(left) for y in range(right))
    large = Nimber(2**64 - 1)
    assert large / large == large * large**-1 == large * (1 / large) == large ** (2**64 - 1) == 1
    assert (large * large).sqrt() == -large == sum([large, 5, 5])
    assert {Nimber(3): "three"}[3] == "three"
    assert sorted([Nimber(2), Nimber(1)]) == [1, 2]
    with pytest.raises(ZeroDivisionError):
        large / 0
    with pytest.raises(TypeError):
        large * 0.5


@pytest.mark.parametrize("rule", ["Kayles", kayles])
def test_a_quotient_plays_as_a_search_does(rule):
    found, outcomes = grundy.misere.quotient(rule, to=9), set()
    assert (found.status, found.upto, len(found.pretending)) == ("partial", 9, 10)
    for heaps in combinations_with_replacement(range(1, 10), 3):
        outcomes.add(outcome := found.outcome(heaps))
        assert (outcome == "N") == wins_misere(kayles, heaps) == bool(found.winning_moves(heaps))
        if move := found.winning_move(heaps):
            assert not wins_misere(kayles, tuple(sorted(move.apply(heaps))))
    assert outcomes == {"P", "N"}
    with pytest.raises(ValueError, match="10"):
        found.outcome(10)


def test_quotients_have_their_published_orders():
    solved, limited = grundy.misere.quotient("0.123"), grundy.misere.quotient("0.07")
    assert (solved.status, solved.order, solved.p_size, solved.period) == ("solved", 20, 5, 5)
    assert (limited.status, limited.limit, limited.upto, limited.order) == ("limit", "row", 33, 638)
    assert grundy.misere.quotient("0.07", max_nodes=100).limit == "nodes"


def test_genera_agree_with_a_search():
    genera = grundy.misere.genera(kayles, 12)
    assert genera == grundy.misere.genera("Kayles", 12)
    assert [genus.misere_value != 0 for genus in genera] == [
        wins_misere(kayles, (heap,)) for heap in range(12)
    ]
    assert (genera[5].symbol, genera[5].tame) == ("4^146", False)


def test_a_move_into_a_seed_cannot_be_applied():
    move = grundy.Table("sub:1,2/seed:0,1", 3).winning_move([0, 2])
    assert move.to_value == 1
    with pytest.raises(ValueError, match="no position"):
        move.apply([0, 2])


def test_a_map_ends_on_positions_that_hash_by_identity():
    class Heap:
        def __init__(self, size):
            self.size = size

    assert grundy.Map(lambda heap: [Heap(size) for size in range(heap.size)]).value(Heap(9)) == 9


def test_an_altered_certificate_gives_no_value(repository, tmp_path):
    fields = json.loads((repository / "tests/data/certificate-1-digest.json").read_text())
    (path := tmp_path / "0.354.json").write_text(json.dumps(fields, indent=1))
    assert grundy.Certificate.load(path).value(10**100) == 4
    fields["preperiod"] += 1
    fields["waypoints"][0]["heap"] += 1
    path.write_text(json.dumps(fields))
    with pytest.raises(ValueError, match="the certificate is false"):
        grundy.Certificate.load(path)


def test_the_genera_before_a_limit_are_kept():
    with pytest.raises(MemoryError) as raised:
        grundy.misere.genera("0.77", 200, memory_limit=10**6)
    assert len(raised.value.genera) > 20
    assert raised.value.genera[:20] == grundy.misere.genera("0.77", 20)
