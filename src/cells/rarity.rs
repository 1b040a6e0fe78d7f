//! The sparse space of a game: the division of its heaps into rare and common that leaves the fewest rare.

/// A heap is rare if `popcount(value & mask)`, plus `heap + parity` where there is one, is even.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Rarity {
    /// Never 0.
    pub(crate) mask: u32,
    /// The parity that the places of all the game's splits share.
    pub(crate) parity: Option<usize>,
}

impl Default for Rarity {
    fn default() -> Self {
        Self { mask: 1, parity: None }
    }
}

impl Rarity {
    #[inline]
    pub(crate) fn is_rare(self, heap: usize, value: u32) -> bool {
        let shift = self.parity.map_or(0, |parity| (heap ^ parity) & 1);
        ((value & self.mask).count_ones() as usize + shift).is_multiple_of(2)
    }
}

/// How many even heaps and how many odd heaps have each value.
#[derive(Debug, Default)]
pub(crate) struct Tally(Vec<[i128; 2]>);

impl Tally {
    #[inline]
    pub(crate) fn add(&mut self, heap: usize, value: u32, count: u128) {
        if value as usize >= self.0.len() {
            self.0.resize((value as usize + 1).next_power_of_two(), [0; 2]);
        }
        self.0[value as usize][heap % 2] += count as i128;
    }

    pub(crate) fn count(&self, value: u32) -> u128 {
        self.0.get(value as usize).map_or(0, |[even, odd]| (even + odd) as u128)
    }

    pub(crate) fn rare_count(&self, rarity: Rarity) -> u128 {
        let cells = (0..self.0.len()).flat_map(|value| [(0, value), (1, value)]);
        let rare = cells.filter(|&(heap, value)| rarity.is_rare(heap, value as u32));
        rare.map(|(heap, value)| self.0[value][heap] as u128).sum()
    }

    /// The Walsh–Hadamard transform gives rare minus common for every mask at once.
    pub(crate) fn best(&self, parity: Option<usize>) -> Rarity {
        let mut surplus = self.0.clone();
        surplus.resize(surplus.len().max(2), [0; 2]);
        for bit in 0..surplus.len().ilog2() {
            for pair in surplus.chunks_exact_mut(2 << bit) {
                let (lows, highs) = pair.split_at_mut(1 << bit);
                for (low, high) in lows.iter_mut().zip(highs) {
                    (*low, *high) =
                        ([low[0] + high[0], low[1] + high[1]], [low[0] - high[0], low[1] - high[1]]);
                }
            }
        }
        let mut best = (i128::MAX, Rarity::default());
        for (mask, heaps) in (0..).zip(&surplus).skip(1) {
            let with_parity = parity.map(|parity| (heaps[parity] - heaps[1 - parity], Some(parity)));
            for (surplus, parity) in [(heaps[0] + heaps[1], None)].into_iter().chain(with_parity) {
                if surplus < best.0 {
                    best = (surplus, Rarity { mask, parity });
                }
            }
        }
        best.1
    }
}
