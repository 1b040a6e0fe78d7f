//! The games on graphs against the map, on their definitions: at each level and width, in tables far too small, and on
//! several threads.

use std::cell::RefCell;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use super::rules::layout::Layout;
use super::{Graph, Move, Rule, Solver};
use crate::engine::tests::{check, levels};
use crate::game::from_fn;
use crate::map::GrundyMap;
use crate::number::nimber::Nimber;
use crate::run::options::Options;

const RULES: [Rule; 3] = [Rule::NodeKayles, Rule::ArcKayles, Rule::Poset];

type Edges = Vec<(usize, usize)>;

/// The value and the winning moves, with no components and no symmetry.
fn by_definition(rule: Rule, vertices: usize, edges: &Edges) -> (Nimber, Vec<Move>) {
    let mut taken: Vec<u32> = (0..vertices).map(|vertex| 1 << vertex).collect();
    for &(from, to) in edges.iter().cycle().take(edges.len() * vertices) {
        match rule {
            Rule::Poset => taken[from] |= taken[to],
            _ => (taken[from], taken[to]) = (taken[from] | 1 << to, taken[to] | 1 << from),
        }
    }
    let by_edge = |&(from, to): &(usize, usize)| {
        (Move::Edge(from.min(to), from.max(to)), 1 << from | 1 << to, 1 << from | 1 << to)
    };
    let mut moves: Vec<(Move, u32, u32)> = match rule {
        Rule::ArcKayles => edges.iter().map(by_edge).collect(),
        _ => (0..vertices).map(|vertex| (Move::Vertex(vertex), 1 << vertex, taken[vertex])).collect(),
    };
    moves.sort_unstable();
    moves.dedup();
    let options = |left: u32| {
        moves.iter().filter(move |(_, ends, _)| left & ends == *ends).map(move |(.., taken)| [left & !taken])
    };
    let (mut map, all) = (GrundyMap::new(from_fn(options)), (1 << vertices) - 1);
    let value = map.value(&all).unwrap();
    (
        value,
        moves
            .iter()
            .filter(|(.., taken)| map.get(&(all & !taken)) == Some(Nimber::ZERO))
            .map(|(found, ..)| *found)
            .collect(),
    )
}

/// Random graphs, circulants and their unions, which are regular, and the named families. Each edge ascends, so each is an order too.
fn graphs() -> impl Strategy<Value = (usize, Edges)> {
    let random = (2..15_usize, vec(any::<(usize, usize)>(), 0..30));
    let random = random.prop_map(|(len, ends)| {
        (len, ends.into_iter().map(|(one, other)| (one % len, other % len)).collect())
    });
    let circulant = (3..16_usize, vec(1..8_usize, 1..4)).prop_map(|(len, steps)| {
        (len, (0..len).flat_map(|one| steps.iter().map(move |step| (one, (one + step) % len))).collect())
    });
    let named = "(grid|grid|grid|king|queen|rook|bishop|knight):([1-4]x[1-4]|[1-3]x[56]|[56]x[1-3]|2x[7-9])|petersen:[3-8],[12]|hypercube:[0-4]|(path|cycle):1[0-8]";
    let named = named.prop_map(|spelling| {
        spelling.parse::<Graph>().map(|graph| (graph.vertices(), graph.edges().collect())).unwrap()
    });
    prop_oneof![random, circulant, named].prop_map(|(len, edges): (usize, Edges)| {
        (
            len,
            edges
                .into_iter()
                .filter(|(one, other)| one != other)
                .map(|(one, other)| (one.min(other), one.max(other)))
                .collect(),
        )
    })
}

#[test]
fn values_and_moves_are_those_of_the_definition() {
    let wanted =
        [("shifted", 100), ("turned", 100), ("cram", 20), ("wide", 100), ("small table", 100), ("lost", 50)];
    // One solver for each game meets every graph, so that a key which two graphs share would show.
    let shared = RefCell::new(RULES.map(|rule| Solver::new(rule, &Options::new())));
    let sizes = (
        select(&[0, 0, 0, 56, 120, 250][..]),
        select(&[None, Some(1 << 10)][..]),
        select(levels()),
        select(&[1, 3][..]),
    );
    check(
        1_200,
        &wanted,
        (graphs(), 0..RULES.len(), sizes),
        |((len, edges), game, (padding, bytes, level, threads))| {
            let (rule, graph) = (RULES[game], Graph::new(len, edges.clone()).unwrap());
            let (value, moves) = by_definition(rule, len, &edges);
            let solver = &mut shared.borrow_mut()[game];
            assert_eq!(
                (solver.value(&graph).unwrap(), solver.winning_moves(&graph).unwrap()),
                (value, moves)
            );

            // An even number of vertices without edges changes no value, and puts the graph across the edge of a word.
            let padded =
                Graph::new(len + padding, edges.iter().map(|(one, other)| (one + padding, other + padding)))
                    .unwrap();
            let mut solver = Solver::new(rule, &Options::new());
            solver.level = level;
            solver.search.rig(threads, bytes);
            assert_eq!(
                (solver.outcome(&padded).unwrap(), solver.value(&padded).unwrap()),
                (value.into(), value)
            );

            let layout = Layout::new(graph.vertices, &graph.arcs(rule).unwrap());
            let events = [
                layout.period < layout.vertices,
                layout.is_reversible,
                rule == Rule::ArcKayles && layout.is_grid(),
                padding > 0,
                bytes.is_some(),
                value == Nimber::ZERO,
            ];
            wanted
                .iter()
                .zip(events)
                .filter_map(|(&(event, _), happened)| happened.then_some(event))
                .collect()
        },
    );
}

/// Too large for the definition, so a scrambled copy, which has no period and is no grid to the solver, stands in for it.
#[test]
fn shifts_turns_and_the_board_of_cram_change_no_value() {
    let boards = ["grid:3x9", "grid:4x5", "grid:5x5", "grid:2x13", "grid:1x45", "grid:1x70", "petersen:9,2"]
        .map(|board| (Rule::ArcKayles, board));
    let others =
        ["grid:3x22", "grid:2x70", "king:2x70", "knight:4x7", "petersen:17,3", "cycle:130", "path:270"]
            .map(|board| (Rule::NodeKayles, board));
    for (rule, board) in boards.into_iter().chain(others).chain([(Rule::Poset, "chomp:3x24")]) {
        let graph: Graph = board.parse().unwrap();
        let mut places = Vec::from_iter(0..graph.vertices());
        places.swap(0, 7);
        let scrambled =
            Graph::new(graph.vertices(), graph.edges().map(|(from, to)| (places[from], places[to]))).unwrap();
        assert_eq!(
            Layout::new(scrambled.vertices, &scrambled.arcs(rule).unwrap()).period,
            scrambled.vertices,
            "{board}"
        );
        let [one, other] =
            [graph, scrambled].map(|graph| Solver::new(rule, &Options::new()).value(&graph).unwrap());
        assert_eq!(one, other, "{rule} {board}");
    }
}

#[test]
fn isomorphic_graphs_are_solved_once() {
    let graph: Graph = "knight:5x6".parse().unwrap();
    let scrambled = Graph::new(30, graph.edges().map(|(from, to)| (from * 7 % 30, to * 7 % 30))).unwrap();
    let mut solver = Solver::new(Rule::NodeKayles, &Options::new());
    let (value, searched) = (solver.value(&graph).unwrap(), solver.search.searched);
    assert_eq!((solver.value(&scrambled).unwrap(), solver.search.searched), (value, searched + 1));
    assert!(searched > 100);
}
