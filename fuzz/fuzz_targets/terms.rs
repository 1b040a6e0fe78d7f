//! Whatever reads as terms is the same when written as a b-file and read again, and can be compared with a game.
#![no_main]

use grundy::{Alignment, GrundyTable, Octal, Options, Terms, write_bfile};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(terms) = Terms::from_reader(bytes, "input") {
        let mut clean = b"heap value\n".to_vec();
        write_bfile(&mut clean, terms.as_slice().iter().copied(), terms.offset()).unwrap();
        let again = Terms::from_reader(clean.as_slice(), "clean").unwrap();
        assert_eq!((again.offset(), again.as_slice()), (terms.offset(), terms.as_slice()));
        let mut table = GrundyTable::empty("0.3".parse::<Octal>().unwrap());
        terms.compare(&mut table, Alignment::default(), &Options::new()).unwrap();
    }
});
