//! The spellings of graphs.

use std::str::FromStr;

use super::data::{Graph, Pairs, admit};
use super::graph6;
use crate::error::{Error, Result};
use crate::number::natural::parse_u64;

/// Whether a piece can move so many rows and so many columns.
type Piece = fn(u32, u32) -> bool;

const PIECES: [(&str, Piece); 6] = [
    ("grid", |rows, columns| rows + columns == 1),
    ("king", |rows, columns| rows.max(columns) == 1),
    ("queen", |rows, columns| rows == columns || rows * columns == 0),
    ("rook", |rows, columns| rows * columns == 0),
    ("bishop", |rows, columns| rows == columns),
    ("knight", |rows, columns| rows * columns == 2),
];

const SPELLINGS: &str = "a graph is grid:RxC, king:RxC, queen:RxC, rook:RxC, bishop:RxC, knight:RxC, path:N, cycle:N, \
                         complete:N, hypercube:D, petersen:N,K, g6:TEXT, divisors:N or chomp:RxC";

impl FromStr for Graph {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (family, body) = text.trim().split_once(':').ok_or_else(|| Error::rule(text, SPELLINGS))?;
        let family = family.trim().to_lowercase();
        if ["g6", "s6"].contains(&family.as_str()) {
            return graph6::parse(body.trim())?.map_err(|reason| Error::rule(text, reason));
        }
        let sizes = body.split(['x', 'X', '×', '*', ',']).map(|size| parse_u64(size.trim()).map(u128::from));
        let sizes: Vec<u128> = sizes.collect::<Result<_, _>>().map_err(|_| Error::rule(text, SPELLINGS))?;
        let family = family.trim_end_matches('s');
        let graph = named(family, &sizes)?.map_err(|reason| Error::rule(text, reason))?;
        let sizes = Vec::from_iter(sizes.iter().map(u128::to_string)).join(if family == "petersen" {
            ","
        } else {
            "x"
        });
        Ok(Self {
            name: format!("{}:{sizes}", if family == "divisor" { "divisors" } else { family }),
            ..graph
        })
    }
}

/// The inner error says what is wrong with the spelling.
fn named(family: &str, sizes: &[u128]) -> Result<Result<Graph, &'static str>> {
    let piece = PIECES.iter().find(|(name, _)| *name == family);
    Ok(Ok(match (family, sizes, piece) {
        (_, &[rows, columns], Some((_, moves))) => {
            let width = columns as u32;
            undirected(rows * columns, |one, other| {
                moves((one / width).abs_diff(other / width), (one % width).abs_diff(other % width))
            })?
        }
        ("path", &[vertices], _) => undirected(vertices, |one, other| other == one + 1)?,
        ("cycle", &[..3], _) => return Ok(Err("a cycle has at least 3 vertices")),
        ("cycle", &[vertices], _) => {
            undirected(vertices, |one, other| [1, vertices as u32 - 1].contains(&(other - one)))?
        }
        ("complete", &[vertices], _) => undirected(vertices, |_, _| true)?,
        ("hypercube", &[dimension], _) => {
            undirected(1 << dimension.min(64), |one, other| (one ^ other).is_power_of_two())?
        }
        ("petersen", &[ring, skip], _) if ring < 3 || !(1..ring).contains(&skip) => {
            return Ok(Err("petersen:N,K needs 3 ≤ N and 1 ≤ K < N"));
        }
        ("petersen", &[ring, skip], _) => undirected(2 * ring, |one, other| {
            let (ring, distance) = (ring as u32, other - one);
            let step = if one < ring { 1 } else { skip as u32 };
            if (one < ring) == (other < ring) {
                [step, ring - step].contains(&distance)
            } else {
                distance == ring
            }
        })?,
        ("divisor", &[last], _) => order(2, last + 1, |number, other| number.is_multiple_of(other))?,
        ("chomp", &[rows, columns], _) => {
            let width = columns as u32;
            order(1, rows * columns, |square, other| {
                other / width >= square / width && other % width >= square % width
            })?
        }
        _ => return Ok(Err(SPELLINGS)),
    }))
}

/// `are_adjacent` is given the smaller vertex first.
fn undirected(vertices: u128, are_adjacent: impl Fn(u32, u32) -> bool) -> Result<Graph> {
    let vertices = admit(vertices)?;
    let pairs = (0..vertices).flat_map(|one| (one + 1..vertices).map(move |other| [one, other]));
    let pairs = pairs.filter(|&[one, other]| are_adjacent(one, other)).collect();
    Ok(Graph { name: String::new(), vertices, pairs, meaning: Pairs::Edges, labels: Vec::new() })
}

/// The order on the labels `first..end` in which one `takes` another with it.
fn order(first: u32, end: u128, takes: impl Fn(u32, u32) -> bool) -> Result<Graph> {
    let vertices = admit(end.saturating_sub(first.into()))?;
    let pairs = (0..vertices).flat_map(|one| (0..vertices).map(move |other| [one, other]));
    let pairs = pairs.filter(|&[one, other]| one != other && takes(first + one, first + other)).collect();
    let labels = (first..first + vertices).map(|label| label.to_string()).collect();
    Ok(Graph { name: String::new(), vertices, pairs, meaning: Pairs::Arcs, labels })
}
