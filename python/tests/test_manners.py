"""What any Python library owes its callers."""

import copy
import doctest
import gc
import importlib
import io
import multiprocessing
import pickle
import pkgutil
import signal
import subprocess
import sys
import threading
import time
import weakref
from contextlib import redirect_stderr
from pathlib import Path

import nbclient
import nbformat
import pytest
from games import kayles, ruler, wythoff

import grundy

ENDLESS = [
    "grundy.values('0.007', 10**7, progress=True)",
    "grundy.zeros('sub:squares', 2**32, progress=True)",
    "grundy.stats('0.106', 10**13, progress=True)",
    "grundy.period('0.6', to=10**9, progress=True)",
    "grundy.Table(range, 10**7, progress=True)",
    "grundy.Table(lambda heap: itertools.repeat(0, heap * 10**15), 2, progress=True)",
    "grundy.Map(lambda heap: range(heap), progress=True).value(10**6)",
    "grundy.Grid((30_000, 30_000), rays=[(1, 0), (0, 1), (1, 1)], progress=True)",
    "grundy.sweep('0.xxx', to=10**5, progress=True)",
    "grundy.sweep('0.????', to=10**4, misere=True, progress=True)",
    "grundy.verify('atlas/certificates/0.106.json', progress=True)",
]


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl-C cannot be sent to one process")
@pytest.mark.parametrize("call", ENDLESS)
def test_ctrl_c_ends_a_call_and_its_work(call, repository):
    script = f"""if True:
        import grundy, itertools, signal, time
        signal.signal(signal.SIGINT, signal.default_int_handler)
        try:
            {call}
        except KeyboardInterrupt:
            busy = -1
            while time.process_time() - busy > 0.05:
                busy = time.process_time()
                time.sleep(0.2)
            print(grundy.values("0.137", 4))
    """
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script], cwd=repository, **pipes) as child:
        try:
            assert child.stderr.read(1) == b"\r"  # The bar: the call has begun.
            time.sleep(0.3)
            child.send_signal(signal.SIGINT)
            assert child.communicate(timeout=30)[0] == b"[0 1 1 2]\n"
        finally:
            child.kill()


@pytest.mark.parametrize(("rule", "stop"), [("0.007", 50_000), (range, 5_000)])
def test_other_threads_run_during_a_call(rule, stop):
    worker, turns = threading.Thread(target=grundy.values, args=(rule, stop), kwargs={"threads": 1}), 0
    worker.start()
    while worker.is_alive():
        turns += 1
        time.sleep(0.001)
    assert turns > 3


def test_only_progress_shows_a_bar():
    with redirect_stderr(io.StringIO()) as shown:
        grundy.values("0.007", 60_000, threads=1)
        assert shown.getvalue() == ""
        grundy.values("0.007", 60_000, threads=1, progress=True)
    assert "/60.0k" in shown.getvalue()


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks by default")
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_forked_process_can_go_on_using_threads(certificate_file):
    expected = grundy.verify(certificate_file), grundy.stats("0.106", 10**7)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        answers = (
            pool.apply_async(grundy.verify, [certificate_file]),
            pool.apply_async(grundy.stats, ["0.106", 10**7]),
        )
        assert tuple(answer.get(timeout=60) for answer in answers) == expected


def results():
    """Each kind of result, with a question for it."""
    filled = grundy.Map(wythoff)
    filled.value((4, 4))
    return [
        (grundy.period("0.137"), lambda found: (found, found.winning_move(10**30 + 1))),
        (grundy.period("Lasker's Nim"), lambda found: (found, found.value(10**30))),
        (grundy.period("0.354", to=3 * 10**7).certificate, lambda found: (found.period, found.value(10**30))),
        (grundy.Table("sub:squares", 100), lambda table: (list(table), table.winning_moves(99))),
        (grundy.Table(kayles, 30), lambda table: (list(table), table.winning_moves(29))),
        (filled, lambda values: sorted(values.items())),
        (grundy.Grid((9, 9), rays=[(1, 0)], steps=[(1, 2)]), lambda grid: grid.values().tolist()),
        (grundy.Grid((9, 9), wythoff), lambda grid: grid.zeros()),
        (grundy.misere.quotient("0.123"), lambda found: (found, found.winning_move([10**30, 4]))),
        (grundy.misere.quotient("0.07"), lambda found: (found, found.outcome([33, 4]))),
        *(
            (plain, lambda same: same)
            for plain in [
                grundy.stats("0.6", 100, histogram=True),
                grundy.misere.genera("0.07", 3)[2],
                grundy.Move(0, 5, (1, 2)),
                grundy.Nimber(7),
                grundy.ObservedPeriod(0, 3, 3),
                grundy.Verified("a claim", 1),
            ]
        ),
        (
            grundy.Grid((4, 4, 4), grundy.Rules.moore(3, 2), steps=[(1, 1, -1)]),
            lambda grid: grid.values().tolist(),
        ),
        (
            grundy.Outcomes((9, 9), cones=[((1, 0), [(1, 1)])], symmetric=True, misere=True),
            lambda grid: grid.zeros(),
        ),
        (grundy.Remoteness((9, 9), wythoff), lambda grid: grid.best_move((8, 3))),
        (grundy.HeapWithState([(0, 1, 1), (1, 2, 0), (1, 3, 1)]), lambda game: game.values(20).tolist()),
        (grundy.Table(grundy.ByValue(ruler), 9), lambda table: (list(table), table.winning_moves([7, 2]))),
        (grundy.Search(wythoff), lambda search: search.winning_moves((4, 5))),
        (grundy.graph.node_kayles("grid:3x3"), lambda board: (board.value, board.winning_moves())),
    ]


def test_every_result_pickles_and_says_what_it_is():
    for result, question in results():
        expected = question(result)
        assert question(pickle.loads(pickle.dumps(result))) == question(copy.deepcopy(result)) == expected
        assert repr(result).lstrip("<").startswith(type(result).__name__)
        assert len(repr(result)) < 200
        assert " at 0x" not in repr(result)


@pytest.mark.parametrize(("version", "count"), [(1, 16), (2, 23)])
def test_the_pickles_of_each_format_open(repository, version, count):
    stored = pickle.loads((repository / f"tests/data/results-{version}.pickle").read_bytes())
    assert len(stored) == count
    for old, (new, question) in zip(stored, results(), strict=False):
        assert question(old) == question(new)


@pytest.mark.parametrize(
    "make",
    [
        lambda rule: grundy.Table(rule, 3),
        grundy.Map,
        lambda rule: grundy.Grid((2, 2), rule),
        lambda rule: grundy.misere.quotient(rule, to=2),
    ],
)
def test_a_result_that_its_own_rule_holds_is_collected(make):
    class Game:
        def options(self, position):
            return []

    game = Game()
    game.result, watched = make(game.options), weakref.ref(game)
    del game
    gc.collect()
    assert watched() is None


def test_the_docstrings_show_what_happens():
    names = ["grundy", *(module.name for module in pkgutil.iter_modules(grundy.__path__, "grundy."))]
    counts = [doctest.testmod(importlib.import_module(name)) for name in names]
    assert sum(count.failed for count in counts) == 0 < sum(count.attempted for count in counts)


def test_the_notebook_draws_its_pictures(tmp_path):
    notebook = nbformat.read(Path(__file__).parents[1] / "tour.ipynb", as_version=4)
    nbclient.execute(notebook, cwd=tmp_path)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert sum("image/png" in output.get("data", {}) for output in outputs) == 6


@pytest.mark.parametrize("call", ["grundy.values(rule, 10**7)", "grundy.values('0.007', 10**7)"])
def test_python_exits_cleanly_while_a_daemon_thread_is_in_a_call(call, tmp_path):
    script = f"""if True:
        import threading, time, grundy
        rule = lambda heap: [part for part in range(heap)]
        threading.Thread(target=lambda: {call}, daemon=True).start()
        time.sleep(0.3)
    """
    assert subprocess.run([sys.executable, "-c", script], cwd=tmp_path, timeout=60).returncode == 0
