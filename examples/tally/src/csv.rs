use std::io::{self, Write};

use crate::entry::Entry;

pub fn export(entries: &[Entry], mut out: impl Write) -> io::Result<()> {
    writeln!(out, "client,minutes")?;
    for entry in entries {
        writeln!(out, "{},{}", quoted(&entry.client), entry.minutes())?;
    }
    Ok(())
}

fn quoted(field: &str) -> String {
    if field.contains(',') { format!("\"{field}\"") } else { field.to_owned() }
}
