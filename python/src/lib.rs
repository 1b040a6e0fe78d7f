//! `grundy._native`: the library's calls, for the Python package around it. That checks the arguments and holds the results.

mod array;
mod convert;
mod game;
mod graph;
mod grid;
mod guess;
mod hashed;
mod map;
mod misere;
mod nimber;
mod period;
mod play;
mod rules;
mod run;
mod search;
mod states;
mod sweep;
mod table;
mod values;
mod verify;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::{
        game::{OptionValues, resolve},
        graph::{graph_game, read_graphs, solve_graphs},
        grid::Grid,
        guess::{guess_of_rule, guess_of_terms},
        map::Map,
        misere::{Quotient, genera, misere_play},
        nimber::{nim_inverse, nim_power, nim_product, nim_sqrt},
        period::{Proof, period},
        play::moves,
        search::Search,
        states::States,
        sweep::{rules, sweep},
        table::Table,
        values::{first_zeros, stats, values, write_bfile, zeros},
        verify::{check, claim},
    };

    #[pymodule_export]
    const CERTIFICATE_BYTES: usize = grundy_verify::Certificate::MAX_BYTES;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
