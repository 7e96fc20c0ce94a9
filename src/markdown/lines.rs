//! Lines as byte ranges. A line may end in LF, CRLF or CR.

use std::ops::Range;

/// The lines of `text[range]` without their endings.
pub fn lines(text: &str, range: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let bytes = &text.as_bytes()[..range.end];
    let mut start = range.start;
    std::iter::from_fn(move || {
        if start >= bytes.len() {
            return None;
        }
        let line = start..line_end(bytes, start);
        start = after_ending(bytes, line.end);
        Some(line)
    })
}

/// Where the line that holds `offset` starts.
pub fn line_start(bytes: &[u8], offset: usize) -> usize {
    memchr::memrchr2(b'\n', b'\r', &bytes[..offset]).map_or(0, |ending| ending + 1)
}

/// Where the line that holds `offset` ends, before its ending.
pub fn line_end(bytes: &[u8], offset: usize) -> usize {
    memchr::memchr2(b'\n', b'\r', &bytes[offset..]).map_or(bytes.len(), |length| offset + length)
}

/// Where the next line starts after one that ends at `line_end`, or the end of the text.
pub fn after_ending(bytes: &[u8], line_end: usize) -> usize {
    match bytes[line_end..] {
        [] => line_end,
        [b'\r', b'\n', ..] => line_end + "\r\n".len(),
        _ => line_end + 1,
    }
}
