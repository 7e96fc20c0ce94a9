//! `@path` in an instruction file, which has Claude Code and Gemini CLI load that file too.

use crate::markdown::Document;
use crate::markdown::inline::{TokenKind, tokens};

/// The Markdown files that `doc` imports, as it spells them. Code and comments import nothing.
pub fn find(doc: &Document) -> Vec<String> {
    let mut paths = Vec::new();
    for block in doc.blocks().iter().filter(|block| block.is_prose()) {
        let mut prose = String::new();
        for token in tokens(doc.slice(&block.text)) {
            match token.kind {
                TokenKind::Text | TokenKind::Escape => prose.push_str(token.source),
                TokenKind::Code | TokenKind::Comment => prose.push(' '),
            }
        }
        let named = prose.split_whitespace().filter_map(|word| word.strip_prefix('@'));
        paths.extend(named.filter(|path| path.ends_with(".md")).map(str::to_owned));
    }
    paths
}

/// Puts a backslash before each `@` that could start an import. That of an address cannot.
pub fn escape(line: &str) -> String {
    let mut out = String::with_capacity(line.len());
    for token in tokens(line) {
        for character in token.source.chars() {
            let could_import = match token.kind {
                TokenKind::Escape => false,
                // A client may search a bullet's whole text, its code included.
                TokenKind::Code => out.ends_with(char::is_whitespace),
                TokenKind::Text | TokenKind::Comment => !out.ends_with(char::is_alphanumeric),
            };
            if character == '@' && could_import {
                out.push('\\');
            }
            out.push(character);
        }
    }
    out
}
