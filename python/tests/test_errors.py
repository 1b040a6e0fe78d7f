import json
import re

import pytest

import grundy

CALLS_OF_A_FUNCTION = [
    lambda rule: grundy.values(rule, 50),
    lambda rule: grundy.values(rule, 50, start=49),
    lambda rule: grundy.zeros(rule, 50),
    lambda rule: grundy.zeros(rule, count=50),
    lambda rule: grundy.stats(rule, 50),
    lambda rule: grundy.period(rule),
    lambda rule: grundy.Table(rule, 50),
    lambda rule: grundy.Map(rule).value(5),
    lambda rule: grundy.Grid((5, 5), rule),
    lambda rule: grundy.misere.quotient(rule),
    lambda rule: grundy.misere.genera(rule, 50),
]


@pytest.mark.parametrize("call", CALLS_OF_A_FUNCTION)
def test_the_callers_exception_comes_through_with_its_traceback(call, capfd):
    class Own(Exception):
        pass

    def failing(position):
        yield from ()
        raise Own(position)

    with pytest.raises(Own) as raised:
        call(failing)
    assert raised.traceback[-1].name == "failing"
    assert capfd.readouterr().err == ""


def test_a_table_and_a_map_stay_right_after_an_exception():
    failures = [7, 7]

    def nim(heap):
        if heap in failures:
            raise KeyError(failures.pop())
        return range(heap)

    table, values = grundy.Table(nim, 5), grundy.Map(nim)
    for attempt in (lambda: table.grow(10), lambda: values.value(9)):
        with pytest.raises(KeyError):
            attempt()
    assert list(table) == [0, 1, 2, 3, 4]
    table.grow(10)
    assert table[9] == values.value(9) == 9


def test_a_map_that_asks_itself_is_refused():
    values = grundy.Map(lambda heap: range(values.value(0)))
    with pytest.raises(ValueError, match="one call at a time"):
        values.value(1)


@pytest.mark.parametrize(
    ("call", "kind", "cause"),
    [
        (lambda: grundy.values(0.137, 5), TypeError, 'a string such as "0.137", not float'),
        (lambda: grundy.values("kayels", 5), ValueError, "did you mean Kayles?"),
        (lambda: grundy.values("4,7", 5), ValueError, "more than one game"),
        (lambda: grundy.values("\ud800", 5), ValueError, "surrogates"),
        (lambda: grundy.values("0.7", 1e6), TypeError, "stop must be an integer such as 10**6"),
        (lambda: grundy.values("0.7", -1), ValueError, "stop cannot be negative"),
        (lambda: grundy.values("0.7", 2**64), ValueError, "2**64 - 1"),
        (lambda: grundy.values("0.7", 5, step=0), ValueError, "step must be from 1"),
        (lambda: grundy.values("0.7", 5, thread=1), TypeError, "'thread'"),
        (lambda: grundy.values("0.7", 5, threads=10**6), ValueError, "4096"),
        (lambda: grundy.values("0.7", 10**15), MemoryError, "memory"),
        (lambda: grundy.values("0.7", 2**64 - 1), MemoryError, "memory"),
        (lambda: grundy.values("0.7", 10**6, memory_limit=4 * 10**6), MemoryError, "only 4.0 MB"),
        (lambda: grundy.zeros("0.07", 10**18), MemoryError, "memory"),
        (lambda: grundy.Table("0.6", 10**15), MemoryError, "memory"),
        (lambda: grundy.Grid((10**9, 10**9), rays=[(1, 1)]), MemoryError, "memory"),
        (lambda: grundy.Grid((5, 5), rays=[(0, 0)]), ValueError, "ray"),
        (lambda: grundy.Grid((5, 5)), TypeError, "either a rule, or rays"),
        (lambda: grundy.Grid((5, 5), lambda pair: [3]), TypeError, "not a tuple"),
        (lambda: grundy.Map("0.7"), TypeError, "must be a function"),
        (lambda: grundy.Map(lambda at: [{}]).value(1), TypeError, "not hashable"),
        (lambda: grundy.values(lambda heap: [heap], 5), ValueError, "heap 0"),
        (lambda: grundy.values(lambda heap: [heap - 1], 5), ValueError, "a move from 0 leaves -1"),
        (lambda: grundy.values(lambda heap: [heap / 2], 5), TypeError, "leaves 0.0, which is not a heap"),
        (lambda: grundy.values(lambda heap: None, 5), TypeError, "not iterable"),
        (lambda: grundy.zeros("0.7"), TypeError, "either stop or count"),
        (lambda: grundy.period("0.7").value(1e100), TypeError, "a heap must be an integer"),
        (lambda: grundy.period("0.7").value([3, -1]), ValueError, "negative"),
        (lambda: grundy.period(range, checkpoint="never"), ValueError, "a spelled rule"),
        (lambda: grundy.Nimber(2**64), ValueError, "2**64 - 1"),
        (lambda: grundy.sweep([0.137], to=5), TypeError, "not float"),
        (lambda: grundy.sweep("0.?", to=5, size=2), ValueError, "size goes only with"),
        (lambda: grundy.sweep("sub:a,b", to=5), ValueError, "max"),
        (lambda: grundy.sweep("subsets:40", to=5), MemoryError, "memory"),
    ],
)
def test_bad_input_names_its_cause(call, kind, cause):
    with pytest.raises(kind, match=re.escape(cause)):
        call()


@pytest.mark.parametrize(
    "read",
    [grundy.verify, grundy.Certificate.load, lambda path: grundy.values(f"sub:@{path}", 5)],
)
def test_a_missing_file_is_named(read, tmp_path):
    with pytest.raises(FileNotFoundError, match="absent"):
        read(tmp_path / "absent")


def test_only_a_true_certificate_is_verified(certificate_file):
    certificate, fields = grundy.Certificate.load(certificate_file), json.loads(certificate_file.read_text())
    assert (certificate.preperiod, certificate.period) == (105_351, 149_459)
    assert certificate.value(10**50) == grundy.values("0.16", 300_000)[149_459 + 10**50 % 149_459]
    assert "149459" in grundy.verify(certificate_file).claim
    assert grundy.verify(certificate) == grundy.verify(str(certificate_file))
    for text, verdict in [(json.dumps(fields | {"period": 149_458}), "^rejected:"), ("{", "^cannot check:")]:
        certificate_file.write_text(text)
        with pytest.raises(ValueError, match=verdict):
            grundy.verify(certificate_file)
        with pytest.raises(ValueError, match=r"0\.16\.json"):
            grundy.Certificate.load(certificate_file)
