import pickle
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from itertools import count

import networkx
import pytest

import grundy
from grundy import graph


def by_definition(moves):
    @cache
    def value(vertices):
        reached = {value(vertices - taken) for ends, taken in moves if ends <= vertices}
        return next(mex for mex in count() if mex not in reached)

    return value


def test_networkx_graphs_are_solved_in_their_own_labels():
    winners = 0
    for seed in range(20):
        plain = networkx.relabel_nodes(networkx.gnp_random_graph(9, 0.3, seed), lambda node: f"v{node}")
        order = networkx.DiGraph(sorted(edge) for edge in plain.edges)
        games = [
            (graph.node_kayles, plain, {node: ({node}, {node, *plain[node]}) for node in plain}),
            (graph.arc_kayles, plain, {tuple(sorted(edge)): ({*edge}, {*edge}) for edge in plain.edges}),
            (graph.poset, order, {at: ({at}, {at, *networkx.descendants(order, at)}) for at in order}),
        ]
        for solve, board, moves in games:
            value, everything, found = by_definition(moves.values()), frozenset(board), solve(board)
            winning = sorted(move for move, (_, taken) in moves.items() if value(everything - taken) == 0)
            assert (found.value, found.winning_moves()) == (value(everything), winning)
            winners += len(winning) > 1
    assert winners > 20


def test_spellings_edges_and_files_agree(tmp_path):
    path = tmp_path / "edges.csv"
    path.write_text("source,target\n" + "".join(f"{a},{b}\n" for a, b in networkx.petersen_graph().edges))
    spelt = networkx.to_graph6_bytes(networkx.petersen_graph(), header=False).decode().strip()
    for given in ["petersen:5,2", f"g6:{spelt}", path, f"@{path}", list(networkx.petersen_graph().edges)]:
        assert graph.node_kayles(given).winning_moves() == list(range(10))
    assert graph.poset("divisors:20").winning_moves() == [4, 5, 6, 9]
    assert graph.cram(2, 3).winning_moves() == [(0, 3), (1, 4), (2, 5)]
    assert (graph.cram(4, 5, outcome=True).value, graph.cram(5, 5, outcome=True).value) == (None, 0)
    assert pickle.loads(pickle.dumps(graph.node_kayles("grid:3x3"))).winning_moves() == [0, 2, 4, 6, 8]


def test_a_sweep_is_the_same_from_sparse6_and_on_an_executor(tmp_path):
    graphs, path = networkx.graph_atlas_g()[1:209], tmp_path / "small.s6"
    path.write_bytes(b"".join(map(networkx.to_sparse6_bytes, graphs)))
    records = graph.sweep("arc-kayles", graphs, moves=True)
    with ProcessPoolExecutor(2) as executor:
        shared = graph.sweep("Arc_Kayles", path, moves=True, executor=executor, tasks=7)
    assert [{**record, "graph": ""} for record in shared] == [{**record, "graph": ""} for record in records]
    assert {record["value"] for record in records} == {0, 1, 2, 3}


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: graph.poset([(1, 2), (2, 1)]), "cycle"),
        (lambda: graph.poset(networkx.path_graph(3)), "directed"),
        (lambda: graph.node_kayles(networkx.DiGraph([(1, 2)])), "undirected"),
        (lambda: graph.node_kayles(networkx.path_graph(2000)), "limit of 1024"),
        (lambda: graph.node_kayles([(1, 2, 3)]), "pair of labels"),
        (lambda: graph.node_kayles("g6:IheA@"), "too short"),
        (lambda: graph.sweep("go", ["path:3"]), "node-kayles"),
    ],
)
def test_a_bad_graph_is_refused_with_the_cause(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()


def kayles(pins):
    return [[left, pins - taken - left] for taken in (1, 2) for left in range(pins - taken + 1)]


@pytest.mark.parametrize("hints", [{}, {"canonical": int, "difficulty": int, "key": int}])
def test_a_search_agrees_with_a_map(hints):
    search, everything = grundy.Search(kayles, **hints), grundy.Map(kayles)
    for position in [11, 27, [4, 1], [9, 14, 3]]:
        assert search.outcome(position) == ("N" if everything.value(position) else "P")
        assert search.value(position) == everything.value(position)
        assert search.winning_moves(position) == everything.winning_moves(position)
    assert pickle.loads(pickle.dumps(search)).value(27) == 8
    assert grundy.misere.Search(kayles).outcome([4, 5]) == grundy.misere.outcome("Kayles", [4, 5]) == "P"


def test_a_search_goes_on_from_its_checkpoint(tmp_path):
    asked = []

    def noted(pins):
        asked.append(pins)
        return kayles(pins)

    value = grundy.Search(noted, key=int, checkpoint=(60, tmp_path / "run")).value(60)
    again = grundy.Search(noted, key=int, checkpoint=(60, tmp_path / "run"))
    asked.clear()
    assert (again.value(60), asked) == (value, [])
    del again
    with pytest.raises(ValueError, match="another game"):
        grundy.Search(lambda pins: kayles(pins)[1:], key=int, checkpoint=(60, tmp_path / "run"))


def test_a_hints_exception_and_a_cycle_reach_the_caller():
    with pytest.raises(ZeroDivisionError):
        grundy.Search(kayles, difficulty=lambda pins: 1 // (pins - 5) ** 2).value(12)
    with pytest.raises(ValueError, match="cycle of 3"):
        grundy.Search(lambda at: [(at + 1) % 3]).outcome(0)
