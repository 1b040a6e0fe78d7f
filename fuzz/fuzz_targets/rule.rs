//! Whatever parses as a rule prints a spelling of itself, and can be computed.
#![no_main]

use grundy::{Family, GrundyTable, Ruleset};

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(game) = text.parse::<Ruleset>() {
        assert_eq!(game.to_string().parse::<Ruleset>().unwrap(), game);
        GrundyTable::new(game, 24).unwrap().period_report();
    }
    if let Ok(mut family) = text.parse::<Family>() {
        family.next().unwrap().unwrap();
    }
});
