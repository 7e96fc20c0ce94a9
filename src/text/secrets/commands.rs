//! Passwords that are known by their place in a command line or a URL.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::LazyLock;

use super::range_in;
use super::shape::{is_number, is_reference};
use super::value::{QUOTES, Value};
use crate::text::WordList;

/// A flag further from its program than this is taken to be another's.
const MAX_ARGUMENTS: usize = 16;
const MAX_USER_INFO_LEN: usize = 256;

#[derive(Clone, Copy)]
enum Form {
    /// `-pVALUE`. After a space comes something else.
    Joined,
    /// `-p VALUE` or `-pVALUE`.
    Argument,
    /// `-u user:VALUE`, with this separator.
    AfterUser(char),
}

/// Programs, their flags that take a password, and how. A flag such as `--password` is a label, and is not listed.
const FLAGS: [(WordList, &str, Form); 9] = [
    (
        WordList::verbatim("mysql|mysqldump|mysqladmin|mysqlimport|mariadb|mariadb-dump|7z|7za|rar|unrar"),
        "-p",
        Form::Joined,
    ),
    (
        WordList::verbatim("sshpass|login|mongo|mongosh|mongodump|mongorestore|cqlsh"),
        "-p",
        Form::Argument,
    ),
    (
        WordList::verbatim("sqlcmd|bcp|zip|unzip|mosquitto_pub|mosquitto_sub|ipmitool"),
        "-P",
        Form::Argument,
    ),
    (WordList::verbatim("redis-cli|valkey-cli"), "-a", Form::Argument),
    (
        WordList::verbatim("ldapsearch|ldapadd|ldapmodify|ldapwhoami"),
        "-w",
        Form::Argument,
    ),
    (WordList::verbatim("ssh-keygen"), "-N", Form::Argument),
    (WordList::verbatim("identified"), "by BY", Form::Argument),
    (
        WordList::verbatim("curl|http|https|xh"),
        "-u -U -a --user --proxy-user --auth",
        Form::AfterUser(':'),
    ),
    (WordList::verbatim("smbclient|rpcclient"), "-U", Form::AfterUser('%')),
];
/// With one of these, a command reads a password from its pipe.
const PIPE_READERS: [&str; 4] = ["--password-stdin", "--with-token", "sudo -S", "chpasswd"];

pub fn find(text: &str, found: &mut Vec<Range<usize>>) {
    let in_urls = text
        .match_indices("://")
        .filter_map(|(at, mark)| url_password(&text[at + mark.len()..]));
    let in_pipes = text.lines().filter_map(piped_password);
    let passwords = in_urls.chain(in_pipes).chain(flag_passwords(text));
    found.extend(
        passwords
            .filter(|value| !value.is_empty() && !is_reference(value))
            .map(|value| range_in(text, value)),
    );
}

fn flag_passwords(text: &str) -> Vec<&str> {
    let mut passwords = Vec::new();
    let mut program = "";
    let mut distance = 0;
    for word in text.split_whitespace() {
        let start = range_in(text, word).start;
        let is_flag = word.starts_with('-') || word == "BY" || word == "by";
        if is_flag && let Some(password) = password_of_flag(program, word, &text[start..]) {
            passwords.push(password);
            program = "";
        }
        distance += 1;
        let name = word.rsplit(['/', '`', '(', '"', '\'']).next().unwrap_or(word);
        let ends_line = text[start + word.len()..].starts_with(['\r', '\n']) && word != "\\";
        if ends_line || word.ends_with(['`', ';', '|', '&']) || distance > MAX_ARGUMENTS {
            program = "";
        }
        if !ends_line && is_program(name) && (program.is_empty() || name != "login") {
            program = name;
            distance = 0;
        }
    }
    passwords
}

fn is_program(name: &str) -> bool {
    static PROGRAMS: LazyLock<HashSet<&str>> = LazyLock::new(|| FLAGS.iter().flat_map(|row| row.0.phrases()).collect());
    PROGRAMS.contains(name) || name == "IDENTIFIED"
}

/// `rest` starts with `word`.
fn password_of_flag<'a>(program: &str, word: &str, rest: &'a str) -> Option<&'a str> {
    let &(_, flags, form) = FLAGS.iter().find(|(programs, ..)| programs.is_in_any_case(program))?;
    let flag = flags.split(' ').find(|flag| word.starts_with(flag))?;
    let after_flag = &rest[flag.len()..];
    let spaced = Value::at_start_of(after_flag.trim_start_matches([' ', '=']));
    let password = match form {
        Form::Joined => Value::at_start_of(after_flag).text,
        Form::Argument if flag.starts_with('-') || spaced.is_quoted => spaced.text,
        Form::Argument => return None,
        Form::AfterUser(separator) => spaced.text.split_once(separator)?.1,
    };
    let is_ports = password
        .split_once(':')
        .is_some_and(|(outer, inner)| is_number(outer) && is_number(inner));
    (!is_ports && !password.starts_with('-')).then_some(password)
}

fn piped_password(line: &str) -> Option<&str> {
    let (writer, reader) = line.split_once('|')?;
    if !PIPE_READERS.iter().any(|sign| reader.contains(sign)) {
        return None;
    }
    let (_, echoed) = writer.rsplit_once("echo ")?;
    Some(Value::at_start_of(echoed.trim_start_matches("-n ")).text)
}

/// People paste passwords into URLs without escaping `#`, `/` or `@`.
fn url_password(after_scheme: &str) -> Option<&str> {
    let near = &after_scheme[..after_scheme.floor_char_boundary(MAX_USER_INFO_LEN)];
    let url = near
        .split(|character: char| character.is_whitespace() || QUOTES.contains(&character))
        .next()?;
    let (user, rest) = url.split_once(':')?;
    let rest = rest.split("://").next()?;
    let first_at = rest.find('@')?;
    let host_end = rest[first_at..]
        .find(['/', '?'])
        .map_or(rest.len(), |length| first_at + length);
    let password = &rest[..rest[..host_end].rfind('@')?];
    let is_port = password.split_once(['/', '?']).is_some_and(|(port, _)| is_number(port));
    (!user.contains(['/', '[']) && !is_port).then_some(password)
}
