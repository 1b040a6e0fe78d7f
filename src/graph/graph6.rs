//! Brendan McKay's formats graph6 and sparse6, in which each character stands for six bits.

use super::data::{Graph, Pairs, admit};
use crate::error::Result;

const CUT: &str = "it is too short or too long for graph6, by the number of vertices that it starts with";

/// One graph in either format. The inner error says what is wrong with the text.
pub(super) fn parse(text: &str) -> Result<Result<Graph, &'static str>> {
    let text = text.trim_start_matches(">>graph6<<").trim_start_matches(">>sparse6<<");
    let (body, is_sparse) = text.strip_prefix(':').map_or((text, false), |body| (body, true));
    if !body.bytes().all(|byte| (b'?'..=b'~').contains(&byte)) {
        return Ok(Err(match text.chars().next() {
            Some('&' | ';') => "digraph6 and incremental sparse6 are not read",
            _ => "it has a character that graph6 does not use",
        }));
    }
    // The number of vertices takes one character, or three after a tilde, or six after two.
    let tildes = body.bytes().take(2).take_while(|&byte| byte == b'~').count();
    let Some((size, rest)) = body[tildes..].split_at_checked((3 * tildes).max(1)) else {
        return Ok(Err(CUT));
    };
    let vertices = admit(number(&mut bits(size), 6 * size.len()).unwrap_or(0).into())?;
    let pairs = if is_sparse { sparse(vertices, rest) } else { dense(vertices, rest) };
    Ok(pairs.map(|pairs| Graph {
        name: format!("g6:{text}"),
        vertices,
        pairs,
        meaning: Pairs::Edges,
        labels: Vec::new(),
    }))
}

fn bits(text: &str) -> impl Iterator<Item = bool> {
    text.bytes().flat_map(|byte| (0..6).rev().map(move |place| (byte - b'?') >> place & 1 == 1))
}

fn number(bits: &mut impl Iterator<Item = bool>, len: usize) -> Option<u64> {
    (0..len).try_fold(0, |number, _| Some(number << 1 | u64::from(bits.next()?)))
}

/// A bit for each pair, column by column of the upper triangle.
fn dense(vertices: u32, text: &str) -> Result<Vec<[u32; 2]>, &'static str> {
    if text.len() != (vertices * vertices.saturating_sub(1) / 2).div_ceil(6) as usize {
        return Err(CUT);
    }
    let pairs = (1..vertices).flat_map(|other| (0..other).map(move |one| [one, other]));
    Ok(pairs.zip(bits(text)).filter_map(|(pair, is_edge)| is_edge.then_some(pair)).collect())
}

/// A bit that goes on to the next vertex, and then a number: an earlier neighbour of that vertex, or a later vertex to go on to.
fn sparse(vertices: u32, text: &str) -> Result<Vec<[u32; 2]>, &'static str> {
    let (mut bits, mut pairs, mut current) = (bits(text), Vec::new(), 0);
    let len = vertices.next_power_of_two().ilog2() as usize;
    while let Some((goes_on, other)) = bits.next().zip(number(&mut bits, len)) {
        current += u32::from(goes_on);
        if current.max(other as u32) >= vertices {
            // Only the padding of the last character goes past the vertices.
            return if bits.count() < 6 {
                Ok(pairs)
            } else {
                Err("it names a vertex that the graph does not have")
            };
        }
        pairs.extend((other as u32 <= current).then_some([other as u32, current]));
        current = current.max(other as u32);
    }
    Ok(pairs)
}
