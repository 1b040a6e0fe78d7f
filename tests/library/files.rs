use std::io::Cursor;
use std::num::NonZero;

use grundy::{Alignment, Error, Options, Subtraction, Terms, write_bfile, write_csv, write_npy};

use super::*;

fn read(bytes: impl AsRef<[u8]>) -> grundy::Result<Terms> {
    Terms::from_reader(Cursor::new(bytes.as_ref().to_vec()), "file")
}

#[test]
fn every_form_of_a_table_reads_alike() {
    let utf16 =
        |text: &str, order: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(order).collect::<Vec<u8>>();
    let texts = [
        "1 5\n2 0\n3 1234\n",
        "1 5\n2 0\n3 1234",
        "# A comment\n\n1 5 # another\n\n2 0\n3 1234\n\n",
        "Table of n, a(n) for n = 1..3\n\nn a(n)\n1 5\n2 0\n3 1234\n",
        "0.137 values\n1 5\n2 0\n3 1234\n",
        "\u{FEFF}n,value\r\n1,5\r\n2,0\r\n3,1234\r\n,\r\n",
        "sep=;\r1;5;\r2;0;\r3;1234;\r",
        "  1\t\t5 \n 2\t\t0\n 3\t\t1,234\n",
        "\"n\",\"value\"\n\"1\",\"5\"\n\"2\", \"0\"\n\"3\",\"1,234\"\n",
        "Table 1\n1.000e+00 5.000e+00\n2.000e+00 0.000e+00\n3.000e+00 1.234e+03\n",
        "1.0,5.0\n2.0,0.0\n3.0,1234.0\n",
        "1\u{A0}5\n2\u{A0}0\n3\u{A0}1234\n\u{1A}",
    ];
    let encoded = [
        utf16("\u{FEFF}1 5\r\n2 0\r\n3 1234\r\n", u16::to_le_bytes),
        utf16("\u{FEFF}1 5\n2 0\n3 1234", u16::to_be_bytes),
        utf16("1 5\n2 0\n3 1234", u16::to_le_bytes),
        b"# caf\xE9\n1 5\n2 0\n3 1234\n".to_vec(),
    ];
    for bytes in texts.map(|text| text.as_bytes().to_vec()).into_iter().chain(encoded) {
        let terms = read(&bytes).unwrap_or_else(|error| panic!("{bytes:?}: {error}"));
        assert_eq!((terms.offset(), terms.as_slice()), (1, &[5, 0, 1234][..]));
    }
}

#[test]
fn every_form_of_a_bare_list_reads_alike() {
    for text in [
        "0, 1, 1, 2, 0",
        "0,1,1,\n2,0\n",
        "0, 1, 1, 2, 0 (list; graph; refs; listen; history; text; internal format)",
        "A002187 Sprague-Grundy values for Dawson's Chess\n0, 1, 1, 2, 0, ...",
        "[0, 1, 1, 2, 0]",
        "0 1 1 2 0",
        "value\n0\n1\n1\n2\n0\n",
    ] {
        let terms = read(text).unwrap_or_else(|error| panic!("{text:?}: {error}"));
        assert_eq!((terms.offset(), terms.as_slice()), (0, &[0, 1, 1, 2, 0][..]), "{text:?}");
    }
}

#[test]
fn a_faulty_file_is_refused_with_its_line_and_cause() {
    for (text, expected_line, cause) in [
        ("", None, "no terms"),
        ("# nothing\nn,value\n", None, "no terms"),
        ("0 0\n1 1\n3 2\n", Some(3), "gap"),
        ("0 0\r\n\r\n1 1\r\n1 1\r\n", Some(4), "repeat"),
        ("0 0\n1 x\n", Some(2), "\"x\" is not a whole number"),
        ("0 x\n1 1\n2 1\n", Some(1), "\"x\""),
        ("O 0\n1 1\n2 1\n", Some(1), "\"O\""),
        ("n,value\nmissing,0\n1,1\n", Some(2), "missing"),
        ("NaN,0\n1,1\n2,1\n", Some(1), "NaN"),
        ("#N/A\n1\n2\n", Some(1), "#N/A"),
        ("０,０\n1,1\n2,1\n", Some(1), "not a whole number"),
        ("0,0\n1,1.23E+06\n", Some(2), "1.23E+06"),
        ("0 0\n1 -1\n", Some(2), "\"-1\""),
        ("0 0\n1 1.5\n", Some(2), "\"1.5\""),
        ("0;0\n1;1.234\n", Some(2), "fraction"),
        ("0 0\n1\n", Some(2), "an index and a term"),
        ("0\n1 1\n", Some(2), "one term"),
        ("0,1,,2", Some(1), "empty"),
        ("2 5\n", Some(1), "two terms"),
        ("0,0,0\n1,1,1\n2,2,1\n", Some(1), "columns"),
        ("0 0\n1 18446744073709551616\n", Some(2), "limit"),
        ("18446744073709551615 0\n0 0\n", Some(2), "step back"),
        ("0 0\n1 \0", Some(2), "not a text file"),
    ] {
        let Err(Error::InvalidFile { line, reason, .. }) = read(text) else { panic!("{text:?} was read") };
        assert!(line == expected_line && reason.contains(cause), "{text:?}: line {line:?}, {reason}");
    }
}

#[test]
fn an_endless_line_meets_its_limit() {
    assert!(Terms::from_reader(std::io::repeat(b'1'), "file").unwrap_err().to_string().contains("33554432"));
}

#[test]
fn a_set_is_read_from_a_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("set.txt");
    for text in ["1 2\n2 5\n3 7\n", "7, 2, 5", "2\n5\n7\n"] {
        std::fs::write(&path, text).unwrap();
        assert_eq!(Ruleset::resolve(&format!("sub:@{}", path.display())).unwrap(), game("sub:2,5,7"));
    }
    std::fs::write(&path, "# squares\n0 0\n1 1\n").unwrap();
    assert!(matches!(Subtraction::from_file(&path), Err(Error::InvalidFile { line: Some(2), .. })));
}

#[test]
fn the_first_difference_is_found_however_late() {
    let mut values = by_definition("0.6", 200);
    values[150] += 1;
    let mut file = Vec::new();
    write_bfile(&mut file, values.iter().copied().skip(3), 3).unwrap();
    let (terms, mut table) = (read(file).unwrap(), table("0.6", 0));
    let difference = terms.compare(&mut table, Alignment::default(), &Options::new()).unwrap().unwrap();
    assert_eq!(
        (difference.index, difference.term, difference.expected),
        (150, values[150], Some(values[150] - 1))
    );
    assert_eq!(terms.find_alignment(&mut table, &Options::new()).unwrap(), None);
}

#[test]
fn a_negative_shift_is_found() {
    let mut file = Vec::new();
    write_bfile(&mut file, by_definition("0.6", 99), 1).unwrap();
    let found = read(file).unwrap().find_alignment(&mut table("0.6", 0), &Options::new()).unwrap();
    assert_eq!(found, Some(Alignment::new(NonZero::new(1).unwrap(), -1)));
}

#[test]
fn csv_and_npy_have_their_exact_bytes() {
    let table = table("nim", 10);
    let values = table.values_in(255..=257).unwrap().every(NonZero::new(2).unwrap());
    let (mut csv, mut npy) = (Vec::new(), Vec::new());
    write_csv(&mut csv, values.clone()).unwrap();
    write_npy(&mut npy, values).unwrap();
    assert_eq!(csv, b"heap,value\n255,255\n257,257\n");
    assert!(npy.starts_with(
        b"\x93NUMPY\x01\x00\x76\x00{'descr': '<u2', 'fortran_order': False, 'shape': (2,), }  "
    ));
    assert_eq!(npy[127..], [b'\n', 255, 0, 1, 1]);
}
