use std::io::Cursor;
use std::num::NonZero;

use grundy::{Alignment, Error, Options, Subtraction, Terms, write_bfile, write_csv, write_npy};
use proptest::prelude::*;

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
        "Table 1\nn a(n)\n1.000e+00 5.000e+00\n2.000e+00 0.000e+00\n3.000e+00 1.234e+03\n",
        "Exported,5 May 2026\nRows,3\n,\n,n,a(n)\n,1,5\n,2,0\n,3,1234\n",
        "```text\nn a(n)\n-------\n1 5\n2 0\n3 1234\n```\n",
        "heap,value\n-,-\n1,5\n2,0\n3,1234\n",
        ",Value,note,heap\n0,5,,1\n1,0,checked,2\n2,1234,,3\n",
        ",n,g\n0,1,5\n1,2,0\n2,3,1234\n",
        "\tn\tg\n0\t1\t5\n1\t2\t0\n2\t3\t1234\n",
        "   n  g\n0  1  5\n1  2  0\n2  3  1234\n",
        "g,n\n5,1\n0,2\n1234,3\n",
        "| n | g |\n|---|--:|\n| 1 | 5 |\n| 2 | 0 |\n| 3 | 1234 |\n",
        "1: 5 0\n3: 1234\n",
        "1.0,5.0\n2.0,0.0\n3.0,1234.0\n",
        "1\u{A0}5\n2\u{A0}0\n3\u{A0}1234\n\u{1A}",
    ];
    let encoded = [
        utf16("\u{FEFF}1 5\r\n2 0\r\n3 1234\r\n", u16::to_le_bytes),
        utf16("\u{FEFF}1 5\n2 0\n3 1234", u16::to_be_bytes),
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
        "0,1,1,2,0.....",
        "0, 1, 1, 2, 0 . . .",
        "Out[12]= {0, 1, 1, 2, 0}",
        "Out[3]:\n[0, 1, 1, 2, 0]",
        "0.137: the values have period 34 from heap 52\nExceptions: 7 (at 0, 14, 16)\n\n 0: 0 1 1\n 3: 2 0 …\n",
        "|\n| A002187 |\n|\n+0\n7\n|\n| 0, 1, 1, 2, 0\n(list; graph; listen)\n|\nOFFSET\n|\n0,4\n|\n",
        "a = [0, 1,\n 1, 2,\n 0];",
        "array([0, 1, 1,\n       2, 0])",
        "values: 0, 1, 1,\n2, 0…",
        "{\n0,\n1,\n1,\n2,\n0\n}",
        "A002187 ,0,1,1,2,0,",
        "\"0\",\"1\",\"1\",\"2\",\"0\"",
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
        ("O 0\n1 1\n2 1\n", Some(1), "title or data"),
        ("0 5 (a typo here)\n1 1\n2 1\n", Some(1), "\"(a\""),
        ("a(0) = 5\n1 1\n2 1\n", Some(1), "title or data"),
        ("The first term is 5\n1\n2\n", Some(1), "title or data"),
        ("squares 1 4 9\nterms\n16\n", Some(1), "\"squares\""),
        ("1O (typo)\n11 1\n12 1\n", Some(1), "title or data"),
        ("0 1 2 3 4\n0 1 0 1 2\n", Some(1), "a row of heaps above"),
        ("0011203110\n", None, "a term for each digit"),
        ("00112 03110 33224\n", None, "a term for each digit"),
        ("1203110\n", None, "a term for each digit"),
        ("x,y\n2,1\n3,2\n4,3\n", Some(2), "a term and then an index"),
        ("n,g,h\n0,x,5\n1,1,6\n", Some(3), "has numbers too"),
        ("n,g,note\n0,0,\"open\n1,1,\n", Some(4), "not closed"),
        ("0: 0 1\n3: 2 0\n", Some(2), "2 is next"),
        ("?\n1\n2\n", Some(1), "\"?\""),
        ("S = {2, 5,\n7", None, "not closed by }"),
        ("S = {2, 5}\n7\n", Some(2), "more follows"),
        ("0, 1, ..., 7, 8", Some(1), "ellipsis"),
        ("0, 1, 1,024", Some(1), "write 1024, or 1, 24"),
        ("1,024\n2,048\n", Some(1), "one number or several"),
        ("n,a,b\n0,1,1\n2,2,1\n", Some(2), "columns"),
        ("0,0,0\n2,1,1\n4,2,1\n", Some(1), "columns"),
        ("my set\n2 5\n", Some(2), "two terms"),
        ("heap,value\n0,\n1,\n", Some(2), "an index and a term"),
        ("heap,value\n0,0\n2,1\n6,1\n", Some(4), "gap"),
        ("0 0\n2 1\n4 1\n", Some(2), "gap"),
        ("A000001 ,0,1,\nA000002 ,1,2,\n", Some(2), "second sequence"),
        ("%S A000001 0,1,\n%U A000001 1,2\n", Some(2), "order"),
        ("%S A000001 0,1\n%O A000001 -1,2\n", Some(2), "offset"),
        ("A000001 Title\nO, 1, 1, 2,\n0, 3\nOFFSET\n0,4\n", Some(2), "\"O\""),
        ("A000001 Title\n0, 1, 1, 2\n0, 3\nOFFSET\n0,4\n", Some(3), "not among"),
        ("0, 1, 1\nOFFSET 0\n1, 2, 3\nOFFSET 1\n", Some(4), "second sequence"),
        ("0, 1, 1\nOFFSET 18446744073709551614\n", None, "limit"),
        ("1\0 \x005\0\n\0", Some(1), "byte-order mark"),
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
fn an_oeis_entry_is_read_with_its_offset() {
    for text in [
        "login\nA002186\nValues of 0.77, as in 1, 2, 3.\n(Formerly M0410)\n3\n1, 2, 3,\n1, 4 (list; graph;\nrefs)\nOFFSET\n1,2\nCOMMENTS\n12, 71, 14\n",
        "A002186 Kayles\n\n1, 2, 3, 1, 4\n\nOffset: 1\n",
        "Offset 1\n1, 2, 3, 1, 4\n",
        "Search: id:a002186\n%I A002186\n%S A002186 1,2,\n%T A002186 3,\n%U A002186 1,4\n%N A002186 0, 1, 2\n%O A002186 1,2\n",
        "%I\n%S 1,2,3,1,4\n%O 1,2\n",
    ] {
        let terms = read(text).unwrap_or_else(|error| panic!("{text:?}: {error}"));
        assert_eq!((terms.offset(), terms.as_slice()), (1, &[1, 2, 3, 1, 4][..]), "{text:?}");
    }
}

#[test]
fn a_table_of_every_third_heap_is_read_back() {
    let mut kayles = table("0.77", 99);
    let (values, mut csv) = (kayles.values_in(2..50).unwrap().every(NonZero::new(3).unwrap()), Vec::new());
    write_csv(&mut csv, values.clone()).unwrap();
    let terms = read(csv).unwrap();
    assert_eq!((terms.offset(), terms.step().get(), terms.as_slice()), (2, 3, &values.to_vec().unwrap()[..]));
    assert_eq!(terms.compare(&mut kayles, Alignment::default(), &Options::new()).unwrap(), None);
    assert!(
        terms
            .with_offset(3)
            .unwrap()
            .compare(&mut kayles, Alignment::default(), &Options::new())
            .unwrap()
            .is_some()
    );
}

fn set_from(text: &str) -> grundy::Result<Ruleset> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    let found = Ruleset::resolve(&format!("sub:@{}", file.path().display()));
    assert_eq!(Subtraction::from_file(&file).ok().map(Ruleset::from), found.as_ref().ok().cloned());
    found
}

#[test]
fn a_set_is_read_whole_from_a_file() {
    for text in [
        "n,move\n1,2\n2,5\n3,6\n4,7\n",
        "move,n\n2,1\n5,2\n6,3\n7,4\n",
        "note,move\nleast,2\n,5\nsix,6\nlast,7\n",
        "n,move,note\n1,2,\"the #1, and least\"\n2,5,\n3,6,\"two\nlines\"\n4,7,last\n",
        "move;note\n2;least\n5;\n6\n7;last\n",
        "%S A000001 2,5,6,7\n%K A000001 nonn,fini,full\n",
        "2, 5, 6, 7 (list; graph)\nOFFSET\n1,1\nKEYWORD\nnonn,fini,full\n",
        "In[7]:= Union[{2, 5}, {6, 7}]\nOut[7]= {2, 5, 6, 7}\n",
        "0\n2\n5\n6\n7\n",
        "7, 2, 5, 6",
        "2\n5\n6\n7\n",
        "S = {2, 5,\n6, 7}\n",
        "squares = [2,\n 5,\n 6,\n 7]\n",
        "My set\nmembers: 2, 5,\n6, 7",
        "$S = \\{2, 5, 6, 7\\}$.",
        "S({2, 5..7})",
        "sub:2,5,6,7",
        "2\n5..7\n",
    ] {
        assert_eq!(set_from(text).unwrap_or_else(|error| panic!("{text:?}: {error}")), game("sub:2,5..7"));
    }
    for text in [
        "S = 2\n5\n7\n",
        "S = 1..4\n9\n",
        "take 2, 5,\n7",
        "allbut:2,3",
        "1\n1.23E+06\n",
        "0\n",
        "0 1\n1 6\n2 2\n3 7\n4 3\n",
    ] {
        assert!(matches!(set_from(text), Err(Error::InvalidFile { .. })), "{text:?}");
    }
}

#[test]
fn a_list_is_the_same_set_in_a_file_as_in_a_rule() {
    let lists =
        "[1-9][0-9]{0,2}((,|, | |; |;)(0?[1-9][0-9]|[1-9]00|[1-9]|1e3|2\\^5|3\\.\\.6|\\.\\.\\.)){2,5}";
    check(300, 40, lists, |list| {
        let (typed, saved) = (format!("sub:{list}").parse::<Ruleset>(), set_from(&format!("{{{list}}}")));
        let is_ambiguous =
            typed.as_ref().is_err_and(|error| error.to_string().contains("one number or several"));
        // Only a file may pad a number with zeros.
        if !typed.as_ref().is_err_and(|error| error.to_string().contains("starts with 0")) {
            prop_assert_eq!(typed.ok(), saved.ok());
        }
        Ok(is_ambiguous)
    });
}

#[test]
fn the_start_of_a_set_has_no_later_values_and_no_proof() {
    for text in [
        "0 0\n1 1\n2 4\n3 9\n",
        "n,a(n)\n1,1\n2,4\n3,9\n",
        "A000290 The squares\n0, 1, 4, 9\n",
        "A000290 ,0,1,4,9,",
        "%S A000290 0,1,4,9\n%K A000290 nonn,core\n",
        "0, 1, 4, 9 (list; graph)\nOFFSET\n0,3\nCOMMENTS\nA full list is too long.\nKEYWORD\nnonn\n",
    ] {
        assert_eq!(set_from(text).unwrap(), game("sub:1,4,9/upto:9"), "{text:?}");
    }
    let (start, options) = (game("sub:1,4,9/upto:9"), Options::new());
    assert_eq!(numbers(&table("sub:1,4,9/upto:9", 10)), by_definition("sub:squares", 10));
    let errors = [
        GrundyTable::new(&start, 11).err(),
        GrundyTable::empty(&start).grow_until_periodic(1_000, &options).err(),
        grundy::Zeros::new(&start, 11, &options).err(),
        grundy::misere::Quotient::solve(&start, 11, &options).err(),
    ];
    assert!(errors.iter().all(|error| matches!(error, Some(Error::BeyondSet { last: 9, .. }))), "{errors:?}");
    assert!(grundy::GrundyMap::new(&start).value(&10).is_err());
    assert!(matches!(grundy::Zeros::first(&start, 9, &options), Err(Error::TooFewZeros { found: 4, .. })));

    let without_a_member = GrundyTable::new(set_from("1\n2\n100000000000000000000\n").unwrap(), 999).unwrap();
    assert!(matches!(without_a_member.period_report().finding, grundy::Finding::Observed(_)));
}

#[test]
fn a_column_is_chosen_by_its_name() {
    let text = ",n,g,seconds\n0,3,2,9\n1,4,0,9\n";
    assert!(read(text).unwrap_err().to_string().contains("--column one of n, g, seconds"));
    let terms = Terms::from_column(text.as_bytes(), "file", "G").unwrap();
    assert_eq!((terms.offset(), terms.as_slice()), (3, &[2, 0][..]));
    assert!(Terms::from_column(text.as_bytes(), "file", "h").is_err());
    assert!(Terms::from_column(&b"[0, 1, 2]"[..], "file", "g").is_err());
}

#[test]
fn wins_and_losses_are_compared_as_such() {
    let (mut table, options) = (table("sub:1,2,10", 0), Options::new());
    let mut first = |terms: Terms| {
        terms.compare(&mut table, Alignment::default(), &options).unwrap().map(|first| first.index)
    };
    let terms = read("[0, 1, 1, 0, 1, 1, 0]").unwrap();
    assert_eq!([first(terms.clone()), first(terms.outcomes())], [Some(2), None]);
    assert_eq!(
        [first(read("0: L W W\n3: L W W").unwrap()), first(read("0: L W L").unwrap())],
        [None, Some(2)]
    );
}

#[test]
fn an_alignment_is_found_and_differences_are_counted() {
    let mut file = Vec::new();
    write_bfile(&mut file, by_definition("0.6", 400).into_iter().skip(3).step_by(2), 0).unwrap();
    let (terms, fitting) = (read(file).unwrap(), Alignment::new(NonZero::new(2).unwrap(), 3));
    let (mut table, options) = (table("0.6", 0), Options::new());
    assert_eq!(terms.find_alignment(&mut table, &options).unwrap(), Some(fitting));
    assert_eq!(terms.count_differences(&mut table, fitting, &options).unwrap(), 0);
    assert!(terms.count_differences(&mut table, Alignment::default(), &options).unwrap() > 150);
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
        b"\x93NUMPY\x01\x00\x76\x00{'descr': '<i8', 'fortran_order': False, 'shape': (2,), }  "
    ));
    assert_eq!(npy[128..], [255_i64, 257].map(i64::to_le_bytes).concat());
}
