//! A session may be named by any start of its id that no other has.

use anyhow::Result;

use crate::advice::{Call, Operation, advice};
use crate::error::ErrorKind;
use crate::journal::{Journal, short_id};
use crate::text::{self, visible::printable};

const MAX_IDS_IN_ERROR: usize = 5;

pub fn find<'a>(journals: &'a [Journal], typed: &str) -> Result<&'a Journal> {
    if let Some(exact) = journals.iter().find(|journal| journal.head.session == typed) {
        return Ok(exact);
    }
    // An empty id is what a script passes when its variable is not set.
    let fits = |journal: &&Journal| !typed.is_empty() && journal.head.session.starts_with(typed);
    let fitting: Vec<&Journal> = journals.iter().filter(fits).collect();
    let advice = advice!["give an id that `", Call::new(Operation::Sessions), "` lists"];
    let typed = printable(typed);
    match fitting[..] {
        [only] => Ok(only),
        [] => Err(ErrorKind::NotFound.error(format!("no session \"{typed}\" is kept for this project"), advice)),
        _ => {
            let ids = fitting
                .iter()
                .map(|one| printable(short_id(journals, &one.head.session)));
            let ids = text::list_with_more(&Vec::from_iter(ids), MAX_IDS_IN_ERROR, ", ");
            Err(ErrorKind::Ambiguous.error(format!("several sessions start with \"{typed}\": {ids}"), advice))
        }
    }
}
