//! Graphs, their files and their checkpoints, and the search of a caller's game.

use std::ops::ControlFlow;
use std::time::Duration;

use grundy::graph::{Graph, Graphs, Move, Rule, Solver};
use grundy::search::{Outcome, Search};
use grundy::{CheckpointFault, Error, Nimber, Options, from_fn};

use super::{sample, table};

fn value(rule: Rule, graph: &str) -> u64 {
    Solver::new(rule, &Options::new()).value(&graph.parse().unwrap()).unwrap().0
}

fn read(text: &'static str) -> grundy::Result<Vec<Graph>> {
    Graphs::from_reader(text.as_bytes(), "file").collect()
}

/// From Beling's table of Cram, and OEIS A316632, A316533 and A344227.
#[test]
fn published_values_agree() {
    for (board, expected) in
        [("4x5", 2), ("4x7", 3), ("5x5", 0), ("5x6", 2), ("3x6", 4), ("3x11", 0), ("6x6", 0)]
    {
        assert_eq!(value(Rule::ArcKayles, &format!("grid:{board}")), expected, "{board}");
    }
    for (graph, expected) in [("grid:3x12", 5), ("grid:3x20", 1), ("petersen:21,2", 1), ("queen:8x8", 3)] {
        assert_eq!(value(Rule::NodeKayles, graph), expected, "{graph}");
    }
}

#[test]
fn paths_are_dawsons_games_up_to_the_limit_on_vertices() {
    for (rule, code) in [(Rule::NodeKayles, "0.137"), (Rule::ArcKayles, "0.07")] {
        let (mut solver, heaps) = (Solver::new(rule, &Options::new()), table(code, 1_025));
        for len in [0, 1, 31, 32, 33, 64, 65, 127, 129, 257, 513] {
            assert_eq!(
                solver.value(&format!("path:{len}").parse().unwrap()).ok(),
                heaps.get(len),
                "{rule} {len}"
            );
        }
    }
    assert_eq!([value(Rule::NodeKayles, "complete:1024"), value(Rule::ArcKayles, "grid:2x100")], [1, 0]);
    assert!(matches!("path:1025".parse::<Graph>(), Err(Error::LimitExceeded { limit: 1_024, .. })));
}

#[test]
fn a_bad_spelling_or_an_unsuitable_graph_is_refused_with_the_cause() {
    for (rule, graph, cause) in [
        (Rule::NodeKayles, "grid:18446744073709551615x18446744073709551615", "limit of 1024"),
        (Rule::NodeKayles, "hypercube:64", "limit of 1024"),
        (Rule::NodeKayles, "g6:~~~~~~~~", "limit of 1024"),
        (Rule::NodeKayles, "grid:3", "grid:RxC"),
        (Rule::NodeKayles, "cycle:2", "at least 3"),
        (Rule::NodeKayles, "petersen:5,5", "K < N"),
        (Rule::NodeKayles, "g6:IheA@", "too short"),
        (Rule::NodeKayles, "g6:é", "character"),
        (Rule::NodeKayles, "divisors:9", "is directed"),
        (Rule::Poset, "path:3", "is undirected"),
        (Rule::ArcKayles, "g6::AF", "loop"),
    ] {
        let outcome = graph.parse().and_then(|graph| Solver::new(rule, &Options::new()).value(&graph));
        assert!(
            outcome.as_ref().is_err_and(|error| error.to_string().contains(cause)),
            "{graph}: {outcome:?}"
        );
    }
}

/// The first two are the examples in McKay's description of the formats.
#[test]
fn graph6_and_sparse6_give_their_edges() {
    let graphs = read(">>graph6<<DQc\r\n\r\n# a comment\n:Fa@x^\nC|\n").unwrap();
    let edges: Vec<Vec<_>> = graphs.iter().map(|graph| graph.edges().collect()).collect();
    assert_eq!(edges[..2], [[(0, 2), (1, 3), (0, 4), (3, 4)], [(0, 1), (0, 2), (1, 2), (5, 6)]]);
    assert_eq!((graphs[1].vertices(), edges[2].len()), (7, 5));
}

#[test]
fn a_list_of_edges_reads_the_same_however_it_was_saved() {
    let clean = read("1 2\n2 10\n10 3\n").unwrap();
    assert_eq!(
        (clean[0].label(3), clean[0].edges().collect()),
        ("10".to_owned(), vec![(0, 1), (1, 3), (3, 2)])
    );
    for text in [
        "\u{FEFF}Source,Target\r\n1,2\r\n2,10\r\n10,3",
        "from,to\n-,-\n1E+00,2\n2,1.000000000000000000e+01\n10,3\n",
        "1 2 {}\n2 10 {}\n10 3 {}\n",
        "\"1\"\t\"2\"\n2.0\t10.0\n(10, 3)\n",
    ] {
        assert_eq!(read(text).unwrap(), clean, "{text:?}");
    }
    for (text, cause) in [
        ("", "holds no graph"),
        ("a b\nc\n", "line 2: an edge is two labels"),
        ("a b 1.5\n", "has 3"),
        ("u v\n1 2\n", "could be an edge or a header"),
        ("3 2\n1 2\n2 3\n", "numbers of vertices and of edges"),
        ("Bw\nIheA@\n", "line 2"),
    ] {
        assert!(read(text).is_err_and(|error| error.to_string().contains(cause)), "{text:?}");
    }
}

#[cfg(feature = "petgraph")]
#[test]
fn a_petgraph_keeps_its_indices_and_its_direction() {
    let path = Graph::try_from(&petgraph::graph::UnGraph::<(), ()>::from_edges([(2, 0), (0, 1)])).unwrap();
    assert_eq!(
        Solver::new(Rule::NodeKayles, &Options::new()).winning_moves(&path).unwrap(),
        [Move::Vertex(0)]
    );
    let chain = Graph::try_from(&petgraph::graph::DiGraph::<(), ()>::from_edges([(2, 0), (0, 1)])).unwrap();
    assert_eq!(Solver::new(Rule::Poset, &Options::new()).winning_moves(&chain).unwrap(), [Move::Vertex(2)]);
    assert!(Solver::new(Rule::Poset, &Options::new()).value(&path).is_err());
}

/// Options that cancel a call once it has searched so many positions, counting those in its checkpoint.
fn stopping_at(positions: u64) -> Options {
    Options::new().on_progress(move |progress| {
        if progress.done > positions { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    })
}

#[test]
fn a_stopped_solver_goes_on_from_its_checkpoint() {
    let (folder, graph) = (tempfile::tempdir().unwrap(), "grid:5x9".parse().unwrap());
    let path = folder.path().join("run");
    let open = |rule, options: &Options| Solver::new(rule, options).resume(&path, Duration::MAX);
    // No run gets far enough by itself.
    let mut done = 0;
    let found = (0..200).find_map(|_| {
        match open(Rule::NodeKayles, &stopping_at(done + 500)).unwrap().value(&graph) {
            Err(Error::Cancelled { done: more, .. }) => {
                done = more;
                None
            }
            outcome => Some(outcome.unwrap()),
        }
    });
    assert_eq!((found, done > 0), (Some(Nimber(4)), true));

    let _holder = open(Rule::NodeKayles, &Options::new()).unwrap();
    assert!(matches!(
        open(Rule::NodeKayles, &Options::new()),
        Err(Error::Checkpoint { fault: CheckpointFault::InUse, .. })
    ));
    drop(_holder);
    assert!(matches!(
        open(Rule::Poset, &Options::new()),
        Err(Error::Checkpoint { fault: CheckpointFault::OtherGame(_), .. })
    ));
    let mut bytes = std::fs::read(&path).unwrap();
    *bytes.iter_mut().nth_back(30).unwrap() ^= 1;
    std::fs::write(&path, bytes).unwrap();
    assert!(matches!(
        open(Rule::NodeKayles, &Options::new()),
        Err(Error::Checkpoint { fault: CheckpointFault::Damaged(_), .. })
    ));
}

#[test]
fn the_stored_sample_of_a_search_answers_without_searching() {
    let copy = tempfile::NamedTempFile::new().unwrap();
    std::fs::copy(sample("version-2-search.grundy"), &copy).unwrap();
    let mut solver = Solver::new(Rule::NodeKayles, &Options::new()).resume(&copy, Duration::MAX).unwrap();
    let before = format!("{solver:?}");
    assert_eq!(
        (solver.value(&"grid:3x12".parse().unwrap()).unwrap(), format!("{solver:?}")),
        (Nimber(5), before)
    );
}

#[test]
fn a_search_has_no_limit_on_depth_and_refuses_a_cycle() {
    let countdown = from_fn(|heap: u32| heap.checked_sub(1).map(|rest| [rest]));
    assert_eq!(Search::new(countdown).outcome(&[300_001]).unwrap(), Outcome::Next);
    assert_eq!(Search::new(countdown).key(|&heap| heap.into()).value(&300_000).unwrap(), Nimber(0));
    assert_eq!(grundy::misere::Search::new(countdown).outcome(&[300_001]).unwrap(), Outcome::Previous);

    let circle = from_fn(|place: u32| [[if place == 1_006 { 1_000 } else { place + 1 }]]);
    assert!(matches!(Search::new(circle).value(&0), Err(Error::Cycle { moves: 7, .. })));
    assert!(matches!(
        Search::new(circle).key(|&place| place.into()).outcome(&[0]),
        Err(Error::Cycle { moves: 7, .. })
    ));
    let endless = from_fn(|place: u64| [[place + 1]]);
    let outcome = Search::with_options(endless, &Options::new().memory_limit(1 << 20))
        .key(|&place| place.into())
        .value(&0);
    assert!(matches!(outcome, Err(Error::OutOfMemory { .. })));
}

#[test]
fn a_callers_checkpoint_is_refused_once_the_rules_have_changed() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let open = |most: u32| {
        let game = from_fn(move |heap: u32| (1..=most.min(heap)).map(move |taken| [heap - taken]));
        Search::new(game).key(|&heap| heap.into()).resume(&100, &file, Duration::MAX)
    };
    assert_eq!(open(3).unwrap().value(&99).unwrap(), Nimber(3));
    assert_eq!(open(3).unwrap().winning_move(&[99]).unwrap().unwrap().to, [96]);
    assert!(matches!(open(4), Err(Error::Checkpoint { fault: CheckpointFault::OtherGame(_), .. })));
    assert!(matches!(
        Search::new(super::game("nim")).resume(&5, &file, Duration::MAX),
        Err(Error::InvalidArgument { .. })
    ));
}

#[test]
fn winning_moves_are_edges_in_arc_kayles() {
    let moves = Solver::new(Rule::ArcKayles, &Options::new()).winning_moves(&"grid:2x3".parse().unwrap());
    assert_eq!(moves.unwrap(), [Move::Edge(0, 3), Move::Edge(1, 4), Move::Edge(2, 5)]);
}
