import numpy as np
import pytest
from games import SPELLED, Integer, kayles, slow_values, squares

import grundy


@pytest.mark.parametrize(("spelling", "function"), SPELLED.items())
def test_a_spelling_and_its_function_have_the_values_of_the_definition(spelling, function):
    expected = slow_values(function, 300)
    for rule in (spelling, function):
        values = grundy.values(rule, 300)
        assert values.dtype == np.int64
        assert values.tolist() == expected == list(grundy.Table(rule, 300))
        assert grundy.zeros(rule, 300).tolist() == [heap for heap, value in enumerate(expected) if not value]
        stats = grundy.stats(rule, 300, histogram=True)
        assert (stats.heaps, stats.sum, stats.max) == (300, sum(expected), max(expected))
        assert (stats.max_at, stats.zeros) == (expected.index(max(expected)), expected.count(0))
        assert stats.histogram == np.bincount(expected).tolist()


@pytest.mark.parametrize("rule", ["0.106", "sub:2,5,7", "sub:squares", "allbut:2,3", "0.137", squares])
@pytest.mark.parametrize(
    ("start", "stop", "step"), [(0, 0, 1), (9, 3, 1), (5, 900, 7), (890, 900, 1), (1, 2, 9)]
)
def test_a_range_is_the_slice_of_the_whole(rule, start, stop, step):
    expected = grundy.values(rule, 900)[start:stop:step].tolist()
    assert grundy.values(rule, stop, start=start, step=step).tolist() == expected
    assert grundy.stats(rule, stop, start=start, step=step).sum == sum(expected)


def test_a_thin_range_needs_no_table():
    thin = grundy.values("0.106", 3 * 10**7, step=10**6, memory_limit=16 * 10**6)
    assert thin.tolist() == grundy.Table("0.106", 3 * 10**7)[:: 10**6].tolist()
    far = grundy.values("0.137", 10**18 + 34, start=10**18)
    assert far.tolist() == grundy.values("0.137", 300)[68 + 10**18 % 34 :][:34].tolist()


@pytest.mark.parametrize("step", [1, 2, 3, 2**16, 2**63])
def test_a_long_array_has_no_seams(step):
    assert np.array_equal(grundy.values("Nim", 500_001, start=5, step=step), range(5, 500_001, step))
    assert np.array_equal(grundy.Table("Nim", 500_001)[5::step], range(5, 500_001, step))


def test_differences_do_not_wrap():
    assert np.diff(grundy.values("0.137", 6)).tolist() == [1, 0, 1, -2, 3]


@pytest.mark.parametrize("dtype", ["i1", "u1", "i2", "u2", "i4", "u4", "u8", "q", ">i4", float, object, int])
def test_any_dtype_that_holds_the_values_is_given(dtype):
    values = grundy.values("Nim", 128, dtype=dtype)
    assert values.dtype == np.dtype(dtype)
    assert values.tolist() == list(range(128))


@pytest.mark.parametrize(
    ("dtype", "first"), [("i1", 128), ("u1", 256), (">i2", 32768), ("f2", 2049), (bool, 2)]
)
def test_a_value_that_does_not_fit_is_refused(dtype, first):
    with pytest.raises(ValueError, match=f"^{first} does not fit the dtype"):
        grundy.values("Nim", 70_000, dtype=dtype)


def test_a_value_past_63_bits_does_not_turn_negative():
    assert grundy.values("Nim", 2**63 + 1, start=2**63, dtype="u8").tolist() == [2**63]
    with pytest.raises(ValueError, match="does not fit the dtype int64"):
        grundy.values("Nim", 2**63 + 1, start=2**63)


@pytest.mark.parametrize("integer", [Integer, np.uint8, np.int64, np.array, grundy.Nimber])
def test_anything_with_an_index_is_a_number(integer):
    def rule(heap):
        return [(integer(left), integer(right)) for left, right in kayles(heap)] + [integer(0)] * (heap == 1)

    assert grundy.values(rule, integer(20), threads=integer(1)).tolist() == slow_values(kayles, 20)
    found = grundy.period("0.77", to=integer(200))
    assert (found.value(integer(5)), found.value([integer(5), integer(2)])) == (4, 6)
    assert grundy.Table("0.77", integer(9))[integer(5)] == 4
    assert grundy.Grid((integer(9), 9), rays=[(integer(1), 0)])[integer(7), 0] == 7
    assert grundy.misere.quotient("0.77", to=integer(9)).outcome(integer(1)) == "P"


def test_the_first_zeros_end_only_by_a_proof():
    assert grundy.zeros("sub:squares", count=4).tolist() == [0, 2, 5, 7]
    assert grundy.zeros("Kayles", count=4).tolist() == [0]
    assert grundy.zeros("Kayles", count=0).tolist() == grundy.zeros("Kayles", 0).tolist() == []
    with pytest.raises(ValueError, match="14"):
        grundy.zeros("Officers", count=15)


def test_officers_has_its_published_rare_heaps():
    stats = grundy.stats("Officers", 10**5)
    assert (stats.rule, stats.rare_count, stats.last_rare) == ("0.6", 1584, 20627)


def test_a_table_is_indexed_like_a_list_and_grows():
    table, expected = grundy.Table("sub:squares", 10), slow_values(squares, 50)
    table.grow(50)
    table.grow(20)
    assert (len(table), table[-1], repr(table)) == (50, expected[-1], "Table('sub:squares', 50)")
    ends = (None, 0, 7, -3, 50, 10**30, -(10**30))
    for key in (
        slice(start, stop, step) for start in ends for stop in ends for step in (1, 3, -1, -4, 10**30)
    ):
        assert table[key].tolist() == expected[key]
    assert np.asarray(table).tolist() == table.values("u1").tolist() == expected
    with pytest.raises(IndexError, match="50 heaps"):
        table[50]
    with pytest.raises(ValueError, match="50"):
        table.value(50)


def test_a_b_file_is_the_start_of_a_set(tmp_path):
    path = tmp_path / "b000290.txt"
    path.write_text("# The squares\r\n" + "".join(f"{root} {root**2}\r\n" for root in range(9)), "utf-16")
    assert grundy.values(f"sub:@{path}", 65).tolist() == slow_values(squares, 65)
    assert grundy.period(f"sub:@{path}").status != "proved"
    with pytest.raises(ValueError, match="beyond the set"):
        grundy.values(f"sub:@{path}", 66)


def test_a_guess_takes_a_rule_or_terms():
    near = grundy.guess("0.2048", 400).near_period
    assert (near.period, near.saltus, near.exceptions[:2]) == (13, 4, [0, 5])
    assert grundy.guess(grundy.values("0.2048", 400)).near_period == near
    assert grundy.guess(grundy.Table("0.137", 900), 500).period.period == 34
    ruler = grundy.guess([coin & -coin for coin in range(1, 300)], offset=1)
    assert (ruler.recurrences, ruler.regular_base) == (["g(2n) = 2g(n)", "g(2n+1) = 1"], 2)
    assert grundy.guess(grundy.values("sub:1,2", 99) == 0).period.period == 3
    assert ruler
    assert not grundy.guess(np.random.default_rng(1).integers(0, 9, 999))
    with pytest.raises(TypeError, match="a term must be an integer"):
        grundy.guess([0.5])
