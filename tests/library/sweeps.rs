use std::ops::ControlFlow;
use std::panic::catch_unwind;

use grundy::{Error, Family, Options, PeriodReport, Sweep, from_fn};

use super::*;

fn records(family: Family, len: u64, options: &Options) -> Vec<(String, Option<PeriodReport>)> {
    let mut records = Vec::new();
    let receive = |record: grundy::SweepRecord| {
        records.push((record.rule, record.report.ok()));
        ControlFlow::Continue(())
    };
    Sweep::new(family, len).run(options, receive).unwrap();
    records
}

fn rules(family: Family) -> Vec<String> {
    family.map(Result::unwrap).collect()
}

#[test]
fn records_come_in_order_and_are_those_of_single_tables() {
    let expected: Vec<_> = rules("?.??".parse().unwrap())
        .iter()
        .map(|rule| (game(rule).to_string(), Some(table(rule, 400).period_report())))
        .collect();
    assert_eq!((expected.len(), expected[9].0.as_str()), (128, "0.11"));
    for threads in [1, 4] {
        assert_eq!(records("?.??".parse().unwrap(), 400, &Options::new().threads(threads)), expected);
    }
}

#[test]
fn shards_are_even_and_make_up_the_whole() {
    let families: [fn() -> Family; 3] = [
        || "0.?7?".parse().unwrap(),
        || "subsets:6".parse().unwrap(),
        || {
            Family::from_reader("# rules\r\n0.6\r\n\r\n\"sub:1,2\"\r\nnim\r\n0.77".as_bytes(), "file")
                .unwrap()
        },
    ];
    for family in families {
        let whole = rules(family());
        for index in 1..=3 {
            let expected: Vec<String> = whole.iter().skip(index - 1).step_by(3).cloned().collect();
            assert_eq!(rules(family().shard(index as u64, 3).unwrap()), expected);
        }
        assert!(family().shard(0, 3).is_err() && family().shard(4, 3).is_err());
    }
}

#[test]
fn a_bad_or_oversized_rule_gives_an_error_record_and_the_sweep_goes_on() {
    let family = ["0.77", "1.7", "sub:squares", "Dawson's Chess"].into_iter().collect();
    let records = records(family, 1 << 40, &Options::new().memory_limit(1 << 20));
    let outline: Vec<(&str, bool)> =
        records.iter().map(|(rule, report)| (rule.as_str(), report.is_some())).collect();
    assert_eq!(outline, [("0.77", true), ("1.7", false), ("sub:squares", false), ("0.137", true)]);
}

#[test]
fn a_sweep_can_be_stopped_from_either_callback() {
    let endless = || Sweep::new("subsets:41".parse().unwrap(), 100_000);
    let mut received = 0;
    let stops = |_| {
        received += 1;
        ControlFlow::Break(())
    };
    endless().run(&Options::new(), stops).unwrap();
    assert_eq!(received, 1);
    let cancels = Options::new().on_progress(|_| ControlFlow::Break(()));
    assert!(matches!(endless().run(&cancels, |_| ControlFlow::Continue(())), Err(Error::Cancelled { .. })));
}

#[test]
fn bad_families_are_refused() {
    for (family, cause) in [
        ("subsets:42", "limit"),
        ("0.??????????????", "limit"),
        ("subsets:0", "at least 1"),
        ("1.?", "shrink"),
        ("x", "subsets:10"),
    ] {
        assert!(family.parse::<Family>().unwrap_err().to_string().contains(cause), "{family}");
    }
    assert!(Family::from_reader("# empty\n".as_bytes(), "file").unwrap().next().unwrap().is_err());
}

#[test]
fn any_games_are_mapped_in_order() {
    let take_at_most =
        |most: u64| from_fn(move |heap: u64| (heap.saturating_sub(most)..heap).map(|rest| [rest]));
    let last_values =
        Sweep::map((0..300).map(take_at_most), 201, &Options::new(), |table| table.get(200).unwrap().0);
    assert_eq!(last_values.unwrap(), (0..300).map(|most| 200 % (most + 1)).collect::<Vec<_>>());
}

#[test]
fn a_map_of_games_gives_the_first_error_and_passes_on_a_panic() {
    let stuck_at = |stuck: u64| from_fn(move |heap: u64| (heap == stuck).then_some([heap]));
    let outcome = Sweep::map([99, 7, 3].map(stuck_at), 10, &Options::new(), drop);
    assert!(matches!(outcome, Err(Error::MoveDoesNotShrink { heap: 7, .. })));
    let panic =
        catch_unwind(|| Sweep::map([game("nim")], 1, &Options::new(), |_| panic!("a caller's fault")));
    assert_eq!(panic.unwrap_err().downcast_ref(), Some(&"a caller's fault"));
}

#[test]
fn a_callers_rayon_task_is_never_re_entered() {
    thread_local!(static IS_INSIDE: Cell<bool> = const { Cell::new(false) });
    let task = || {
        assert!(!IS_INSIDE.replace(true), "another task ran inside this one");
        assert_eq!(records("0.?".parse().unwrap(), 200, &Options::new()).len(), 8);
        // The squares share their tiles among threads.
        assert_eq!(numbers(&table("sub:squares", 50_000))[25], 3);
        IS_INSIDE.set(false);
    };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    pool.scope(|scope| (0..20).for_each(|_| scope.spawn(|_| task())));
}

#[test]
fn hexadecimal_wildcards_stand_for_every_digit() {
    let codes = rules("x.?x".parse().unwrap());
    assert_eq!((codes.len(), codes[26].as_str(), codes[511].as_str()), (512, "0.1A", "C.7F"));
}

#[test]
fn sets_of_one_size_come_in_the_order_of_all_sets() {
    for (largest, size) in (1..9).flat_map(|largest| (1..=largest).map(move |size| (largest, size))) {
        let mut expected = rules(format!("subsets:{largest}").parse().unwrap());
        expected.retain(|rule| rule.split(',').count() as u64 == size);
        assert_eq!(rules(Family::subsets(largest, size).unwrap()), expected);
    }
    let last = Family::subsets(1_000_001, 3).unwrap().shard(499_999_500_000, 499_999_500_000).unwrap();
    assert_eq!(rules(last), ["sub:999999,1000000,1000001"]);
    assert!(matches!(Family::subsets(100, 50), Err(Error::LimitExceeded { .. })));
    assert!(Family::subsets(3, 0).is_err() && Family::subsets(3, 4).is_err());
}

#[test]
fn a_linear_family_has_a_set_for_each_choice_of_its_letters() {
    let mut expected = Vec::new();
    for (a, b, c) in (1..=7).flat_map(|a| (a + 1..=7).flat_map(move |b| (b + 1..=7).map(move |c| (a, b, c))))
    {
        expected.push(game(&format!("sub:{c},{},{}", 2 * a + b + 1, 3 * b)).to_string());
    }
    assert_eq!(rules(Family::linear("sub:{c, 2a + b + 1, 3*B}", 7).unwrap()), expected);
    for (pattern, max, cause) in [
        ("sub:a,b-a", 9, "no sum"),
        ("sub:a,,b", 9, "no sum"),
        ("sub:0a", 9, "no sum"),
        ("sub:a,c", 9, "letters"),
        ("sub:a,b", 1, "at least 2"),
        ("0.??", 9, "looks like"),
        ("sub:1e19a", 9, "limit"),
        ("sub:a,b,c", 1 << 20, "limit"),
    ] {
        assert!(Family::linear(pattern, max).unwrap_err().to_string().contains(cause), "{pattern}");
    }
    assert!("sub:a,b".parse::<Family>().unwrap_err().to_string().contains("maximum"));
}

#[test]
fn a_record_has_the_totals_of_its_heaps() {
    // The last two run as streams, and 0.3546 proves its period there.
    let family = ["0.07", "0.6", "sub:2,5,7", "0.3F", "0.106", "0.3546"].into_iter().collect::<Family>();
    let mut lengths = [1_000, 1_000, 1_000, 1_000, 3_000_000, 1 << 30].into_iter();
    for rule in rules(family) {
        let receive = |record: grundy::SweepRecord| {
            let table = table(&rule, record.report.unwrap().heaps);
            let (summary, expected) = (record.summary.unwrap(), table.values().summary());
            assert_eq!((summary.max, summary.max_at), (expected.max, expected.max_at));
            assert_eq!(
                (record.rare, record.standard),
                (table.values().rare_values(), game(&rule).standard_form())
            );
            ControlFlow::Continue(())
        };
        Sweep::new([&rule].into_iter().collect(), lengths.next().unwrap())
            .run(&Options::new(), receive)
            .unwrap();
    }
}

#[test]
fn a_list_of_rules_may_be_a_column_of_a_table() {
    for text in [
        "rule\n0.07\nsub:2,5\nkayels\n",
        "Octal codes,,\r\n0.07,,\r\n\"sub:2,5\",,\r\nkayels,,\r\n",
        "0.07,\nsub:2,5,\nkayels,\n",
        "note;Rule\nfirst;0.07\n;sub:2,5\n;kayels\n",
    ] {
        let rules: grundy::Result<Vec<String>> =
            Family::from_reader(text.as_bytes(), "list").unwrap().collect();
        assert_eq!(rules.unwrap(), ["0.07", "sub:2,5", "kayels"], "{text:?}");
    }
}

#[test]
fn a_family_with_letters_takes_a_seed() {
    let first = |pattern: &str| Family::linear(pattern, 3).unwrap().next().unwrap().unwrap();
    assert_eq!(first("sub:a,b,a+b/seed:zeros"), "sub:1,2,3/seed:0,0,0");
    assert_eq!(first("sub:a,b/seed:5,0,1"), "sub:1,2/seed:0,1");
}

#[test]
fn a_title_above_the_header_of_a_list_spoils_only_its_own_record() {
    let text = "Open problems,\n,\nrule,note\n0.77,Kayles\n\"sub:2,5\",a set\n";
    let rules: Vec<String> =
        grundy::Family::from_reader(text.as_bytes(), "list").unwrap().map(Result::unwrap).collect();
    assert_eq!(rules, ["Open problems", "0.77", "sub:2,5"]);
}
