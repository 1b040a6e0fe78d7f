//! Two coin-turning games. A move turns a set of coins whose last goes from heads to tails, so a position's value is the
//! nim-sum of its heads' values. Coins count from 0.

use grundy::variants::ByValue;
use grundy::{GrundyTable, Nimber, Result, from_fn};

fn main() -> Result<()> {
    // Mock Turtles: turn at most three coins. A move lists the others that it turns.
    let others = |coin: u64| {
        let pairs = (0..coin).flat_map(|second| (0..second).map(move |first| vec![first, second]));
        [vec![]].into_iter().chain((0..coin).map(|other| vec![other])).chain(pairs)
    };
    let turtles = GrundyTable::new(from_fn(others), 20)?;
    let mut heads = vec![1, 4, 6, 9, 12];
    while let Some(winning) = turtles.winning_move(&heads)? {
        println!("Mock Turtles with heads at {heads:?}: turn {} and {:?}", winning.from, winning.to);
        heads = turned(&heads, &[&[winning.from][..], &winning.to].concat());
        // Whatever the reply, it loses. This one turns the last head alone.
        heads.pop();
    }
    assert!(heads.is_empty());

    // The ruler game: turn any block of coins.
    let blocks = ByValue::new(|coin, earlier| {
        for first in 0..=coin {
            let others = earlier.sum(first..coin);
            earlier.move_to(others);
        }
    });
    let ruler = GrundyTable::new(blocks, 20)?;

    // Their tartan game turns a set of rows of Mock Turtles, times a block of columns. A coin's value is a nim-product.
    let value = |[row, column]: [u64; 2]| Ok(turtles.value(row)? * ruler.value(column)?);
    let heads = [[1, 3], [4, 7], [6, 2]];
    let total = heads.into_iter().map(value).sum::<Result<Nimber>>()?;
    println!("Their tartan game with heads at {heads:?} has the value {total}");
    for [row, column] in heads {
        for first in 0..=column {
            // The rows that are turned must add up to the total over the value of the columns.
            let columns: Nimber = ruler.values_in(first..=column)?.sum();
            if let Some(rows) = turtles.move_to(&[row], total / columns + turtles.value(row)?)? {
                println!(
                    "  it is won by turning rows {:?} and {row}, in columns {first} to {column}",
                    rows.to
                );
            }
        }
    }
    Ok(())
}

fn turned(heads: &[u64], coins: &[u64]) -> Vec<u64> {
    (0..=coins[0].max(heads[heads.len() - 1]))
        .filter(|coin| heads.contains(coin) != coins.contains(coin))
        .collect()
}
