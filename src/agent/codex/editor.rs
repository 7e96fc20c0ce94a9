//! Codex's editor extension and its app put the open tabs, a selection or attached files in front of the user's words.

const REQUEST_HEADINGS: [&str; 2] = ["## My request for Codex:", "## My request:"];

/// What stands under the request's heading. The last one counts, since a selection may hold anything.
pub fn request_in(prompt: &str) -> &str {
    let first_line = prompt.lines().next().unwrap_or_default().trim_end();
    if !first_line.starts_with('#') || !first_line.ends_with(':') {
        return prompt;
    }
    let requests = REQUEST_HEADINGS
        .iter()
        .filter_map(|heading| prompt.rsplit_once(heading));
    let requests = requests.map(|(_, request)| request);
    requests.min_by_key(|request| request.len()).unwrap_or(prompt)
}
