//! Limits on a configuration, far above real use, so that one which came with a clone cannot stall the hook.

use std::cell::Cell;
use std::fmt;

use serde::de::{self, DeserializeSeed, Deserializer, EnumAccess, IgnoredAny, MapAccess, SeqAccess, VariantAccess};

pub const MAX_BYTES: usize = 64 * 1024;
/// The YAML scanner's time grows with the square of the open brackets, before any depth can be measured.
const MAX_BRACKETS: usize = 2000;
const MAX_DEPTH: usize = 16;
/// Counts each value and each byte of text, with the aliases written out.
const MAX_EXPANDED_SIZE: usize = 4 * MAX_BYTES;

/// The limit that the text is over, in words. A mistake in its syntax is left for the parser to report.
pub fn exceeded(text: &str) -> Option<String> {
    if text.len() > MAX_BYTES {
        return Some(format!("it is over the limit of {} KiB", MAX_BYTES / 1024));
    }
    if text.matches(['[', '{']).count() > MAX_BRACKETS {
        return Some(format!("it has over {MAX_BRACKETS} opening brackets"));
    }
    let totals = Totals::default();
    let _ = Meter {
        totals: &totals,
        depth: 0,
    }
    .deserialize(yaml_serde::Deserializer::from_str(text));
    if totals.deepest.get() > MAX_DEPTH {
        Some(format!("it is nested over {MAX_DEPTH} levels deep"))
    } else if totals.size.get() > MAX_EXPANDED_SIZE {
        Some(format!("its aliases expand to over {} KiB", MAX_EXPANDED_SIZE / 1024))
    } else {
        None
    }
}

#[derive(Default)]
struct Totals {
    size: Cell<usize>,
    deepest: Cell<usize>,
}

/// Walks a document without keeping any of it, and stops at the first limit.
#[derive(Clone, Copy)]
struct Meter<'a> {
    totals: &'a Totals,
    depth: usize,
}

impl Meter<'_> {
    fn add<E: de::Error>(self, size: usize) -> Result<(), E> {
        let Totals { size: total, deepest } = self.totals;
        total.set(total.get() + size);
        deepest.set(deepest.get().max(self.depth));
        if total.get() > MAX_EXPANDED_SIZE || self.depth > MAX_DEPTH {
            Err(E::custom("over a limit"))
        } else {
            Ok(())
        }
    }

    fn inner(self) -> Self {
        Self {
            depth: self.depth + 1,
            ..self
        }
    }
}

impl<'de> DeserializeSeed<'de> for Meter<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        self.add(1)?;
        deserializer.deserialize_any(self)
    }
}

impl<'de> de::Visitor<'de> for Meter<'_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("any value")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<(), E> {
        self.add(text.len())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        while list.next_element_seed(self.inner())?.is_some() {}
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        while map.next_entry_seed(self.inner(), self.inner())?.is_some() {}
        Ok(())
    }

    /// A value with a `!tag`.
    fn visit_enum<A: EnumAccess<'de>>(self, tagged: A) -> Result<(), A::Error> {
        let (IgnoredAny, value) = tagged.variant()?;
        value.newtype_variant_seed(self.inner())
    }

    fn visit_bool<E>(self, _: bool) -> Result<(), E> {
        Ok(())
    }

    fn visit_i64<E>(self, _: i64) -> Result<(), E> {
        Ok(())
    }

    fn visit_u64<E>(self, _: u64) -> Result<(), E> {
        Ok(())
    }

    fn visit_i128<E>(self, _: i128) -> Result<(), E> {
        Ok(())
    }

    fn visit_u128<E>(self, _: u128) -> Result<(), E> {
        Ok(())
    }

    fn visit_f64<E>(self, _: f64) -> Result<(), E> {
        Ok(())
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        Ok(())
    }

    fn visit_none<E>(self) -> Result<(), E> {
        Ok(())
    }
}
