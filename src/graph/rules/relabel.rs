//! The *class* of a component: the fingerprint of its graph, with the vertices relabelled in the order of their colours.
//!
//! The colours come from refinement, so isomorphic graphs nearly always get the same labels. Where they do not, a position
//! is only searched twice. Equal classes always mean equal relabelled graphs, but for a collision of 128-bit fingerprints.
//!
//! ```text
//! give each vertex a colour from its own and the sum of its neighbours', for a few rounds
//! while some vertices share a colour:
//!     refine further or, if that has stopped helping, give one of them a colour of its own
//! ```

use std::cell::RefCell;

use xxhash_rust::xxh3::xxh3_128_with_seed;

use crate::limits::GRAPH_VERTICES as MOST;

/// The colours that are worked on at once. The arrays have room for a whole last vector.
const LANES: usize = 16;

/// The rounds before the first look at the colours. A look costs about as much as a round.
const FIRST_ROUNDS: usize = 4;

/// A colour spreads one step in a round, and many ties mean a long way to go. So there is one more round for this many.
const TIES_PER_ROUND: usize = 4;

/// The vertices that are given a colour of their own, at most. Any ties that are left go by the vertices' numbers.
const MOST_SINGLED_OUT: usize = 8;

thread_local! {
    pub(super) static RELABELLER: RefCell<Box<Relabeller>> = RefCell::new(Box::new(Relabeller::new()));
}

pub(super) struct Relabeller {
    /// For each vertex of the whole graph, its number within the component.
    pub(super) numbers: [u16; MOST],
    /// Between those numbers, each edge once.
    pub(super) arcs: Vec<[u16; 2]>,
    colours: [i32; MOST],
    sums: [i32; MOST],
    /// For each vertex, how many have a smaller colour.
    ranks: [u32; MOST],
    rows: Vec<u8>,
}

impl Relabeller {
    fn new() -> Self {
        Self {
            numbers: [0; MOST],
            arcs: Vec::new(),
            colours: [0; MOST],
            sums: [0; MOST],
            ranks: [0; MOST],
            rows: Vec::new(),
        }
    }

    /// The class of the graph of so many vertices and the first so many arcs, in the game with this `seed`.
    #[inline(always)]
    pub(super) fn class(&mut self, vertices: usize, arcs: usize, is_directed: bool, seed: u64) -> u128 {
        self.colours[..vertices.next_multiple_of(LANES)].fill(0x2545_f491);
        let (mut rounds, mut ties_before, mut singled_out) = (FIRST_ROUNDS, usize::MAX, 0);
        loop {
            for _ in 0..rounds {
                self.refine(vertices, arcs, is_directed);
            }
            let ties = self.rank(vertices);
            if ties == 0 || singled_out == MOST_SINGLED_OUT {
                break;
            }
            if ties >= ties_before {
                self.single_out(vertices);
                singled_out += 1;
            }
            (rounds, ties_before) = (1 + ties.min(vertices) / TIES_PER_ROUND, ties);
        }
        self.fingerprint(vertices, arcs, is_directed, seed)
    }

    #[inline(always)]
    fn refine(&mut self, vertices: usize, arcs: usize, is_directed: bool) {
        let Self { colours, sums, .. } = self;
        for &[from, to] in &self.arcs[..arcs] {
            let (from, to) = (usize::from(from) % MOST, usize::from(to) % MOST);
            sums[from] = sums[from].wrapping_add(colours[to]);
            sums[to] = sums[to].wrapping_add(if is_directed {
                colours[from].rotate_left(13)
            } else {
                colours[from]
            });
        }
        let vectors = colours.as_chunks_mut::<LANES>().0.iter_mut().zip(sums.as_chunks_mut::<LANES>().0);
        for (colours, sums) in vectors.take(vertices.div_ceil(LANES)) {
            for (colour, sum) in colours.iter_mut().zip(sums) {
                let mixed = colour.wrapping_mul(31).wrapping_add(std::mem::take(sum)) as u32;
                let mixed = (mixed ^ mixed >> 15).wrapping_mul(0x2c1b_3c6d);
                *colour = (mixed ^ mixed >> 13) as i32;
            }
        }
    }

    /// Returns the number of pairs of vertices that share a colour.
    #[inline(always)]
    fn rank(&mut self, vertices: usize) -> usize {
        let vectors = self.colours.as_chunks::<LANES>().0.iter().zip(self.ranks.as_chunks_mut::<LANES>().0);
        for (colours, ranks) in vectors.take(vertices.div_ceil(LANES)) {
            let (colours, mut smaller) = (*colours, [0; LANES]);
            for &other in &self.colours[..vertices] {
                for lane in 0..LANES {
                    smaller[lane] += u32::from(other < colours[lane]);
                }
            }
            *ranks = smaller;
        }
        vertices * (vertices - 1) / 2 - self.ranks[..vertices].iter().sum::<u32>() as usize
    }

    /// Recolours one vertex of the least colour that is shared.
    #[inline(always)]
    fn single_out(&mut self, vertices: usize) {
        let mut least = (u32::MAX, 0);
        for (vertex, &rank) in self.ranks[..vertices].iter().enumerate() {
            if std::mem::replace(&mut self.sums[rank as usize % MOST], 1) == 1 {
                least = least.min((rank, vertex));
            }
        }
        self.sums[..vertices].fill(0);
        self.colours[least.1] = self.colours[least.1].wrapping_add(0x3c6e_f372);
    }

    /// That of the adjacency matrix, whose length gives the number of vertices.
    #[inline(always)]
    fn fingerprint(&mut self, vertices: usize, arcs: usize, is_directed: bool, seed: u64) -> u128 {
        for rank in &mut self.ranks[..vertices] {
            let taken = &mut self.sums[*rank as usize % MOST];
            (*rank, *taken) = (*rank + *taken as u32, *taken + 1);
        }
        self.sums[..vertices].fill(0);
        let width = vertices.div_ceil(8);
        self.rows.clear();
        self.rows.resize(vertices * width, 0);
        for arc in &self.arcs[..arcs] {
            let [from, to] = arc.map(|end| self.ranks[usize::from(end) % MOST] as usize);
            let (row, column) = if is_directed { (from, to) } else { (from.max(to), from.min(to)) };
            self.rows[row * width + column / 8] |= 1 << (column % 8);
        }
        xxh3_128_with_seed(&self.rows, seed)
    }
}
