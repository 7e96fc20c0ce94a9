//! The words that name a credential, and those that stand where its value could. They are not in `vocabulary/`, which
//! is a layer above.

use crate::text::WordList;

pub const PASSWORDS: WordList = WordList::new(
    "password|passwords|passwd|passphrase|passcode|pwd|pw|psk|storepass|keypass|requirepass|sshpass|passwort|kennwort|\
    wachtwoord|contraseña|senha|passe|hasło|lösenord|пароль",
);
/// In scripts that put no space after a word.
pub const UNSPACED_PASSWORDS: [&str; 5] = ["密码", "密碼", "口令", "パスワード", "비밀번호"];
pub const TOKENS: WordList = WordList::new(
    "token|apikey|accesskey|secretkey|authtoken|bearer|authorization|credential|credentials|creds|cookie|sessionid",
);
/// Before "key" or "pass", these show that it is no key of a table and no pass of a compiler.
pub const OWNERS: WordList = WordList::new(
    "api|access|secret|private|signing|encryption|license|licence|master|auth|client|app|account|admin|root|user|db|\
    database|mysql|pg|postgres|redis|smtp|mail|ftp|ssh|proxy|wifi|service|subscription",
);
/// After a label, these say which of several it is, as in `DB_PASSWORD_PROD`.
pub const VARIANTS: WordList =
    WordList::new("prod|production|staging|stage|dev|development|test|local|live|old|new|confirmation|value|key|base");
/// After a label, these make it the name of something else, as in `password_file`.
pub const PROPERTIES: WordList = WordList::new(
    "file|path|dir|url|uri|endpoint|name|id|hash|length|len|min|max|count|limit|type|field|reset|ttl|expiry|expires|\
    version|stdin|algorithm|prefix|usage",
);
/// Before a label, these make it the name of a feature.
pub const ACTIONS: WordList = WordList::new("reset|forgot|change|confirm|update|validate|verify|hash|check|show");
pub const USERS: WordList = WordList::new("user|username|login");
/// A user name and a password may follow these.
pub const LOGINS: WordList = WordList::new("login|logins|creds|credentials");

/// These lead from a label to its value.
const LINKS: WordList = WordList::verbatim("is|are|s|was|to|be|becomes|remains|stays|ist|est|es|é|=|=>|:=");
pub const FILLERS: WordList =
    WordList::new("now|still|just|currently|simply|always|actually|literally|set|changed|reset|basic|bearer|token");
/// These start the few words that say whose credential it is.
pub const PREPOSITIONS: WordList = WordList::new("for|of|on|in|at|für|pour|para|de");

/// These have digits, and are talked about along with passwords.
pub const TECHNICAL: WordList = WordList::new(
    "argon|sha|md|pbkdf|base|oauth|utf|aes|rsa|hs|rs|es|ed|x|http|tls|ipv|int|uint|float|auth|route|rfc|cve|iso|win|v",
);
/// What code has in a value's place.
pub const CODE: WordList = WordList::verbatim(
    "true|false|null|nil|none|undefined|string|str|text|varchar|bool|boolean|int|number|bytes|any|yes|no|required|\
    optional|include|omit|same-origin|await|new|this|self",
);
/// What a sentence about a credential goes on with, apart from participles and adverbs.
pub const DESCRIPTIONS: WordList = WordList::new(
    "a|an|the|this|that|these|those|it|its|my|our|your|their|his|her|one|each|every|all|some|both|same|not|no|never|\
    also|too|very|then|there|here|what|where|when|which|whatever|how|in|on|at|of|for|from|by|with|without|via|under|\
    inside|per|as|if|and|or|but|so|is|are|was|has|have|must|should|can|cannot|will|may|do|does|use|uses|see|ask|read|\
    run|get|gets|add|make|keep|sent|kept|set|reset|left|lost|known|unknown|shown|hidden|given|taken|written|chosen|\
    built|held|put|gone|done|wrong|right|incorrect|invalid|valid|empty|blank|absent|present|weak|strong|short|long|\
    longer|shorter|plain|plaintext|secure|insecure|safe|unsafe|sensitive|visible|available|unavailable|necessary|\
    mandatory|fine|ok|okay|good|bad|different|identical|unique|random|temporary|old|out|up|part|min|max|minimum|\
    maximum|least|less|more|bcrypt|scrypt|hash|user|users|email|login|admin|default|only|stale|public|private|field|\
    input|form|store|support|prevent|avoid|allow|match|verify|check|validate|ensure|create|generate|sign",
);

/// Whether a word leads from a label to its value, as the bar between two cells of a table also does.
pub fn is_link(word: &str) -> bool {
    word == "|" || LINKS.is_in_any_case(word)
}
