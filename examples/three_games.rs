//! A sum of three different games, played out. Alice plays perfectly; Bob makes the first move that he sees.

use grundy::{Game, GrundyTable, Nimber, Result, Ruleset};

struct Board {
    name: &'static str,
    table: GrundyTable<Ruleset>,
    heaps: Vec<u64>,
}

/// A board's index, and its heaps after the move.
type Turn = (usize, Vec<u64>);

/// Moves one board to the value of the other two together.
fn winning_turn(boards: &[Board]) -> Result<Option<Turn>> {
    let values: Vec<Nimber> =
        boards.iter().map(|board| board.table.value_of_sum(&board.heaps)).collect::<Result<_>>()?;
    let total: Nimber = values.iter().sum();
    for (index, board) in boards.iter().enumerate() {
        if let Some(found) = board.table.move_to(&board.heaps, total + values[index])? {
            return Ok(Some((index, found.apply(&board.heaps))));
        }
    }
    Ok(None)
}

fn first_turn(boards: &[Board]) -> Option<Turn> {
    let mut turn = None;
    for (index, Board { table, heaps, .. }) in boards.iter().enumerate() {
        for (place, heap) in heaps.iter().enumerate() {
            table.game().moves(heap, &mut |parts: &[u64]| {
                turn.get_or_insert_with(|| (index, [&heaps[..place], parts, &heaps[place + 1..]].concat()));
            });
        }
    }
    turn
}

fn main() -> Result<()> {
    let mut boards = Vec::new();
    for (name, heap) in [("Kayles", 11), ("Subtract-a-square", 29), ("Grundy's game", 8)] {
        boards.push(Board { name, table: GrundyTable::new(name.parse()?, heap + 1)?, heaps: vec![heap] });
    }
    for player in ["Alice", "Bob"].into_iter().cycle() {
        let planned = if player == "Alice" { winning_turn(&boards)? } else { None };
        let Some((index, heaps)) = planned.or_else(|| first_turn(&boards)) else {
            println!("{player} cannot move, and loses");
            break;
        };
        println!("{player:5} turns {} {:?} into {heaps:?}", boards[index].name, boards[index].heaps);
        boards[index].heaps = heaps;
    }
    Ok(())
}
