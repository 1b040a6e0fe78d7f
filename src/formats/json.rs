//! Reading the JSON that `grundy table` writes.

use std::io::Read;
use std::path::Path;

use crate::error::{Error, Result};
use crate::text::reader::Layout;

#[cfg(not(feature = "serde"))]
pub(crate) fn read_table(_: impl Read, path: &Path) -> Result<(Layout, Vec<u64>)> {
    Err(Error::file(path, None, "this is JSON, which is read only with the feature `serde`"))
}

#[cfg(feature = "serde")]
pub(crate) fn read_table(text: impl Read, path: &Path) -> Result<(Layout, Vec<u64>)> {
    use std::num::NonZero;

    use serde::de::{self, Deserializer, SeqAccess, Visitor};

    use crate::run::budget::Budget;

    #[derive(serde::Deserialize)]
    struct Table {
        from: u64,
        step: NonZero<u64>,
        #[serde(deserialize_with = "within_memory")]
        values: Vec<u64>,
    }

    struct WithinMemory;

    impl<'de> Visitor<'de> for WithinMemory {
        type Value = Vec<u64>;

        fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
            formatter.write_str("a list of values")
        }

        fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Vec<u64>, A::Error> {
            let (mut values, mut budget) = (Vec::new(), Budget::default());
            while let Some(value) = list.next_element()? {
                budget.reserve_more(&mut values, 1).map_err(de::Error::custom)?;
                values.push(value);
            }
            Ok(values)
        }
    }

    fn within_memory<'de, D: Deserializer<'de>>(list: D) -> Result<Vec<u64>, D::Error> {
        list.deserialize_seq(WithinMemory)
    }

    match serde_json::from_reader(std::io::BufReader::new(text)) {
        Ok(Table { values, .. }) if values.is_empty() => {
            Err(Error::file(path, None, "the file holds no terms"))
        }
        Ok(Table { from, step, values }) => Ok((Layout { step, ..Layout::sequence_from(from) }, values)),
        Err(cause) if cause.is_io() => Err(Error::io(path, cause.into())),
        Err(cause) => Err(Error::file(path, None, format!("this is not the JSON of a table: {cause}"))),
    }
}
