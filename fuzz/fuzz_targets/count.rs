//! A count agrees with the standard parser, and prints a spelling of itself.
#![no_main]

use grundy::Natural;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let parsed = text.parse::<Natural>();
    if let (Ok(plain), false) = (text.parse::<u64>(), text.starts_with('+')) {
        assert_eq!(parsed.as_ref().unwrap().to_u64(), Some(plain));
    }
    if let Some(number) = parsed.ok().filter(|number| number.to_u64().is_some()) {
        assert_eq!(number.to_string().parse::<Natural>().unwrap(), number);
    }
});
