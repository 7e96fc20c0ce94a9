//! The number and the file name of the next record, made like those of the last one.

use jiff::civil::Date;

use super::reference::AdrReference;
use crate::vocabulary::dates;

/// The name that a project's first record follows.
const NAME_BEFORE_THE_FIRST: &str = "0000-none.md";
/// Stands in a file's name for a title that has no letter or digit.
const DEFAULT_SLUG: &str = "decision";

/// A record's file name in its parts. `ADR-007-use-queues.md` has `ADR-`, `007` and `-use-queues.md`.
struct AdrFileName<'a> {
    prefix: &'a str,
    digits: &'a str,
    ending: &'a str,
}

impl<'a> AdrFileName<'a> {
    fn parse(name: &'a str) -> Self {
        let (prefix, rest) = name.split_at(name.find(|c: char| c.is_ascii_digit()).unwrap_or(0));
        let (digits, ending) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(rest.len()));
        Self { prefix, digits, ending }
    }

    /// Whether the number is a date such as `20260310`.
    fn is_compact_date(&self) -> bool {
        self.digits.len() == "YYYYMMDD".len() && self.digits.starts_with("20")
    }

    /// The number after this one, padded to the same width.
    fn next_digits(&self) -> String {
        let width = self.digits.len();
        let number = self.digits.parse::<u64>().unwrap_or(0);
        format!("{:0width$}", number.saturating_add(1))
    }

    /// What follows the number in another record's name, joined as this name joins its words.
    fn ending_for(&self, slug: &str) -> String {
        if self.ending.eq_ignore_ascii_case(".md") {
            ".md".to_owned()
        } else if !self.ending.starts_with('_') {
            format!("-{slug}.md")
        } else if self.ending.contains('-') {
            format!("_{slug}.md")
        } else {
            format!("_{}.md", slug.replace('-', "_"))
        }
    }
}

/// The reference to a record that has a file.
pub fn of_file(file_name: &str, title: String) -> AdrReference {
    AdrReference {
        digits: AdrFileName::parse(file_name).digits.to_owned(),
        title,
        file_name: file_name.to_owned(),
    }
}

/// The reference to the record that follows the file `last_name`. `slug` is the title as a file's name takes it.
pub fn next(last_name: Option<&str>, title: &str, slug: &str, today: Date) -> AdrReference {
    let last_name = last_name.unwrap_or(NAME_BEFORE_THE_FIRST);
    let last = AdrFileName::parse(last_name);

    let mut month_and_day = String::new();
    let digits = if starts_with_date(last_name) {
        month_and_day = today.strftime("-%m-%d").to_string();
        today.year().to_string()
    } else if last.is_compact_date() {
        today.strftime("%Y%m%d").to_string()
    } else {
        last.next_digits()
    };
    let ending = last.ending_for(if slug.is_empty() { DEFAULT_SLUG } else { slug });
    AdrReference {
        file_name: format!("{}{digits}{month_and_day}{ending}", last.prefix),
        digits,
        title: title.to_owned(),
    }
}

/// Whether the file is named for its day, which several records may share.
pub fn is_dated(file_name: &str) -> bool {
    starts_with_date(file_name) || AdrFileName::parse(file_name).is_compact_date()
}

fn starts_with_date(file_name: &str) -> bool {
    dates::find(file_name).is_some_and(|date| date.range.start == AdrFileName::parse(file_name).prefix.len())
}

/// The number in what a user typed for a record: `7`, `0007` or `ADR-7`.
pub fn typed_number(typed: &str) -> Option<u64> {
    let lower = typed.to_lowercase();
    lower.trim_start_matches(['a', 'd', 'r', '-', ' ']).parse().ok()
}
