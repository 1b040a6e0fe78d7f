//! The cover of a long run of sums whose partners are all known.
//!
//! A *plane* has a byte for each heap or sum, and a bit in it for each of eight ranks. An anchor's key takes a plane of
//! partners to a plane of sums, and permutes the bits. So a *team* of anchors with one key is covered by loads alone, and
//! one permutation.

use std::hint::black_box;
use std::ops::{ControlFlow, Range};
use std::sync::LazyLock;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x32, u8x64, u16x16};

use super::anchor::{Anchor, LANES};
use crate::engine::kernels::scan::largest;
use crate::engine::kernels::translate::Translation;

/// The ranks in a plane.
pub(crate) const PLANE: usize = 8;

/// Sums that are covered at once, in as many vectors as the registers hold.
pub(crate) const STRIP: usize = 8 * LANES;

static WITHIN_BYTES: LazyLock<[Translation; PLANE]> = LazyLock::new(|| std::array::from_fn(Translation::new));

/// The planes of a run of heaps, with the bit of each heap's rank.
pub(crate) struct Partners {
    level: Level,
    len: usize,
    capacity: usize,
    planes: Vec<Vec<u8>>,
}

impl Partners {
    /// Room for so many heaps, of which the first `len` have no rank.
    pub(crate) fn new(level: Level, len: usize, capacity: usize) -> Self {
        Self { level, len, capacity, planes: Vec::new() }
    }

    /// The same in the memory of these planes.
    pub(crate) fn renew(&mut self, len: usize, capacity: usize) {
        (self.len, self.capacity) = (len, capacity);
        for plane in &mut self.planes {
            plane.clear();
            plane.reserve_exact(capacity);
            plane.resize(capacity, 0);
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.len
    }

    /// Adds heaps. Ranks from `span` on are left out, and so are those with the top bit.
    pub(crate) fn extend(&mut self, ranks: &[u16], span: usize) {
        let count = (usize::from(largest(self.level, ranks)) + 1).min(span).div_ceil(PLANE);
        self.planes.resize_with(count.max(self.planes.len()), || vec![0; self.capacity]);
        for (first, plane) in (0..).step_by(PLANE).zip(&mut self.planes[..count]) {
            dispatch!(self.level, simd => set_bits(simd, &mut plane[self.len..][..ranks.len()], ranks, first));
        }
        self.len += ranks.len();
    }

    /// Adds what the teams give to so many `sums`, a whole number of strips. The first sum and the farthest anchor have heap
    /// `first` as their partner. `planes` has the sums' planes one after another.
    pub(crate) fn cover(&self, teams: &[Team<'_>], (first, sums): (usize, usize), planes: &mut [u8]) {
        dispatch!(self.level, simd => {
            let permutations = &*WITHIN_BYTES;
            for strip in (0..sums).step_by(STRIP) {
                for team in teams {
                    let Some(partners) = self.planes.get(usize::from(team.source)) else { continue };
                    let (partners, mut given) =
                        (&partners[first + strip..self.len], [u8x64::splat(simd, 0); STRIP / 64]);
                    for start in team.offsets.iter().map(|&offset| usize::from(offset)) {
                        // An opaque address needs no index register, which on Intel costs each load a second slot.
                        let bytes: &[[u8; 64]; STRIP / 64] = black_box(
                            partners[start..start + STRIP]
                                .as_chunks()
                                .0
                                .try_into()
                                .expect("a strip is whole vectors"),
                        );
                        for (given, bytes) in given.iter_mut().zip(bytes) {
                            *given |= u8x64::from_slice(simd, bytes);
                        }
                    }
                    let permutation = permutations[usize::from(team.permutation)].clone();
                    let target =
                        planes[usize::from(team.target) * sums + strip..][..STRIP].as_chunks_mut::<64>().0;
                    for (given, bytes) in given.into_iter().zip(target) {
                        (permutation.of_bytes(simd, given) | u8x64::from_slice(simd, bytes)).store_slice(bytes);
                    }
                }
            }
        });
    }
}

#[inline(always)]
fn set_bits<S: Simd>(simd: S, plane: &mut [u8], ranks: &[u16], first: u16) {
    let one_hot = u8x32::from_fn(simd, |index| (1_u32 << (index % 16)) as u8);
    let ((whole, last_bytes), (blocks, last_ranks)) =
        (plane.as_chunks_mut::<LANES>(), ranks.as_chunks::<LANES>());
    for (bytes, ranks) in whole.iter_mut().zip(blocks) {
        let low = (u16x16::from_slice(simd, &ranks[..16]) ^ first).min(PLANE as u16);
        let high = (u16x16::from_slice(simd, &ranks[16..]) ^ first).min(PLANE as u16);
        one_hot.swizzle_dyn_within_blocks(low.narrow(high)).store_slice(bytes);
    }
    for (byte, rank) in last_bytes.iter_mut().zip(last_ranks) {
        *byte = 1_u8.unbounded_shl((rank ^ first).into());
    }
}

/// Anchors below 2^16 in the order of their keys, in little room, since they share the L1 cache with a plane.
pub(crate) struct Roster {
    keys: Vec<u16>,
    /// How far each anchor's partners start after those of the farthest.
    offsets: Vec<u16>,
    pub(crate) farthest: usize,
}

/// The anchors with one key, from one plane of partners to one of sums.
pub(crate) struct Team<'a> {
    offsets: &'a [u16],
    source: u16,
    target: u16,
    permutation: u8,
}

impl Roster {
    pub(crate) fn new(mut anchors: Vec<Anchor>) -> Self {
        anchors.sort_by_key(|anchor| anchor.key());
        let farthest = anchors.iter().map(|anchor| anchor.heap).max().unwrap_or(0);
        assert!(farthest <= u16::MAX.into(), "an offset must fit 16 bits");
        let (keys, offsets) =
            anchors.iter().map(|anchor| (anchor.key(), (farthest - anchor.heap) as u16)).unzip();
        Self { keys, offsets, farthest }
    }

    /// The teams for these planes of sums, with those that read one plane of partners together.
    pub(crate) fn teams(&self, planes: Range<usize>) -> Vec<Team<'_>> {
        let (mut teams, mut later) = (Vec::new(), self.offsets.as_slice());
        for keys in self.keys.chunk_by(u16::eq) {
            let (offsets, key) = (later.split_off(..keys.len()).unwrap_or_default(), usize::from(keys[0]));
            teams.extend((0..).zip(planes.clone()).map(|(target, plane)| Team {
                offsets,
                source: (plane ^ (key / PLANE)) as u16,
                target,
                permutation: (key % PLANE) as u8,
            }));
        }
        teams.sort_by_key(|team| team.source);
        teams
    }
}

/// Takes the last sums of the plane as so many `heaps`, and shows `visit` each rank below a heap's limit that is missing
/// from every sum that it leaves by one of the `splits`. The heaps come in order, and the limits fill whole blocks.
pub(crate) fn holes(
    level: Level,
    (plane, first): (&[u8], u16),
    splits: &[usize],
    (limits, heaps): (&[u16], usize),
    visit: &mut dyn FnMut(usize, u16) -> ControlFlow<()>,
) {
    assert_eq!(limits.len(), heaps.next_multiple_of(LANES));
    let _ = dispatch!(level, simd => {
        let low_bits = u8x32::from_fn(simd, |index| ((1_u32 << (index % 16)) - 1) as u8);
        for (block, limits) in (0..).step_by(LANES).zip(limits.as_chunks::<LANES>().0) {
            let low = u16x16::from_slice(simd, &limits[..16]).saturating_sub(first).min(PLANE as u16);
            let high = u16x16::from_slice(simd, &limits[16..]).saturating_sub(first).min(PLANE as u16);
            let mut holes = low_bits.swizzle_dyn_within_blocks(low.narrow(high));
            for taken in splits {
                let start = plane.len() - heaps + block - taken;
                holes &= !match plane.get(start..start + LANES) {
                    Some(bytes) => u8x32::from_slice(simd, bytes),
                    None => u8x32::from_slice(simd, &padded(&plane[start..])),
                };
            }
            let mut lanes = !holes.simd_eq(0).to_bitmask() as u32;
            while lanes != 0 {
                let lane = lanes.trailing_zeros() as usize;
                lanes &= lanes - 1;
                let mut bits = holes[lane];
                while bits != 0 {
                    visit(block + lane, first + bits.trailing_zeros() as u16)?;
                    bits &= bits - 1;
                }
            }
        }
        ControlFlow::Continue(())
    });
}

#[cold]
fn padded(bytes: &[u8]) -> [u8; LANES] {
    std::array::from_fn(|lane| bytes.get(lane).copied().unwrap_or(0))
}
