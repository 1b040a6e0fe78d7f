//! The moves of a game on tuples.

/// What a move takes from each heap. A negative amount is added.
pub(crate) type Vector = Vec<i128>;

/// The moves that take the base and any whole multiples of the generators.
///
/// A step has no generator, and the base of a ray is its one generator. Only those two have negative amounts.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cone {
    pub(crate) base: Vector,
    /// Descending, without repeats.
    pub(crate) generators: Vec<Vector>,
}

impl Cone {
    pub(crate) fn new(base: Vector, mut generators: Vec<Vector>) -> Self {
        generators.sort_unstable_by(|left, right| right.cmp(left));
        generators.dedup();
        Self { base, generators }
    }

    pub(crate) fn step(amounts: Vector) -> Self {
        Self::new(amounts, Vec::new())
    }

    pub(crate) fn ray(amounts: Vector) -> Self {
        Self::new(amounts.clone(), vec![amounts])
    }

    pub(crate) fn vectors(&self) -> impl Iterator<Item = &Vector> {
        [&self.base].into_iter().chain(&self.generators)
    }

    /// The same moves on these heaps alone, in this order.
    pub(crate) fn on_axes(&self, axes: &[usize]) -> Self {
        let pick = |vector: &Vector| axes.iter().map(|&axis| vector[axis]).collect();
        Self::new(pick(&self.base), self.generators.iter().map(pick).collect())
    }

    pub(crate) fn with_swap(&self, left: usize, right: usize) -> Self {
        let mut axes = Vec::from_iter(0..self.base.len());
        axes.swap(left, right);
        self.on_axes(&axes)
    }
}

/// The first heap that a vector changes, or the number of heaps if it changes none.
pub(crate) fn leading_axis(vector: &[i128]) -> usize {
    vector.iter().take_while(|&&amount| amount == 0).count()
}

/// As in `(1, 0, -2)`.
pub(crate) fn spelling(vector: &[i128]) -> String {
    format!("({})", Vec::from_iter(vector.iter().map(i128::to_string)).join(", "))
}
