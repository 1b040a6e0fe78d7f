//! Remoteness: how many moves a game lasts if the winner hurries and the loser delays. It is even just if the mover loses.

/// How much the mover likes an option of this remoteness, which is below 2^31. The least even one is best, and failing that
/// the greatest odd one. No option has the rank 0.
#[inline]
pub(crate) fn rank(remoteness: u32) -> u32 {
    if remoteness.is_multiple_of(2) { !remoteness } else { remoteness }
}

/// The remoteness of a position whose best option has this rank, or 0 for the rank 0.
#[inline]
pub(crate) fn after_best(rank: u32) -> u32 {
    assert!(rank.min(!rank) < u32::MAX / 2, "no line of play has 2^31 moves");
    if rank == 0 { 0 } else { rank.min(!rank) + 1 }
}
