//! What the words of a user's message, or of an agent's reply, say about it. Each function takes a key.

use super::sentences::is_acknowledgement;
use crate::text::WordList;

/// A message that opens with one of these, after any "ok" or "please", asks to go on.
const RESUME_VERBS: WordList = WordList::new(
    "continue|resume|carry on|keep going|keep working|go on|proceed|pick up|finish up|back to work|weiter|\
    mach weiter|continúa|continua|continuar|continuez|kontynuuj|продолжай|продолжи|продолжить|继续|繼續|続けて|続き|계속",
);

const EARLIER_WORK: WordList = WordList::new(
    "続き|继续|繼續|이어서|left off|leave off|where were we|where was i|where we were|where you were|where we stopped|where you stopped|\
    where did we|what were we|what was i|what were you|last session|previous session|last conversation|\
    previous conversation|last chat|previous chat|last time|catch me up|pick it up|pick this up|pick back up|\
    we continue|you continue|we resume|you resume|what we started|what you started|got cut off",
);

/// Whether a session's first message asks to take up earlier work.
pub fn asks_to_resume(key: &str) -> bool {
    let mut rest = key;
    while !RESUME_VERBS.starts(rest) {
        match rest.split_once(' ') {
            Some((word, after)) if is_acknowledgement(word) || ["now", "let"].contains(&word) => rest = after,
            _ => return EARLIER_WORK.occurs_in(key),
        }
    }
    true
}

/// Words of three letters or more that a request about anything may have.
const COMMON_WORDS: WordList = WordList::new(
    "about|actually|add|added|after|again|all|already|also|and|any|anymore|are|around|back|based|because|been|before|\
    being|both|branch|but|can|cant|carry|catch|change|changes|check|code|com|commit|continue|could|create|current|\
    currently|did|does|doing|done|dont|each|file|files|find|finish|first|fix|following|for|from|get|github|give|going|\
    good|got|had|has|have|help|here|how|http|https|implement|instead|into|isnt|issue|issues|its|just|keep|know|last|leave|\
    left|let|lets|like|look|made|make|may|maybe|more|most|need|needs|new|next|not|now|off|okay|one|only|other|our|out|\
    over|pick|plan|please|pls|previous|proceed|push|read|really|resume|run|same|see|seems|session|should|some|\
    solve|something|src|start|started|still|stopped|such|sure|take|task|tell|than|thanks|that|the|their|them|then|there|\
    these|they|think|this|those|through|time|too|try|update|use|used|using|very|want|was|way|well|were|what|whats|when|\
    where|which|while|who|why|will|with|without|work|working|would|yes|yesterday|you|your",
);

pub fn is_common(word: &str) -> bool {
    COMMON_WORDS.is(word)
}

/// Branches that, like the default one, hold work of every kind.
pub const LONG_LIVED_BRANCHES: WordList = WordList::new("dev|devel|develop|development|next|release|staging");

const OPEN_WORK: WordList = WordList::new(
    "not yet|still|remaining|remains|remain|deferred|defer|later|follow up|followup|todo|next step|next steps|\
    left|skipped|pending|out of scope|untested|unverified|not done|not tested|manual|manually|blocked|open question|\
    did not|didn t|could not|couldn t|have not|haven t|want me to|shall i|should i",
);

const FINDINGS: WordList = WordList::new(
    "because|broke|broken|cause|caused|causes|turns out|found|the problem|the issue|the bug|the reason|the fix|instead of|\
    rather than|note|caveat|however|must|never|only|requires|fails|failing|workaround|decided|false|wrong",
);

const RECEIPTS: WordList = WordList::new("committed|pushed|staged|working tree|let me know|anything else");

/// Whether a line of a reply tells of work that is left, or of something that was found out.
pub fn is_worth_passing_on(key: &str) -> bool {
    OPEN_WORK.occurs_in(key) || FINDINGS.occurs_in(key)
}

/// Whether a line of a reply only confirms what git shows anyway.
pub fn is_receipt(key: &str) -> bool {
    RECEIPTS.occurs_in(key)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::key;

    #[test]
    fn a_request_to_resume_is_told_from_one_that_only_has_the_word() {
        for message in [
            "Continue.",
            "ok, let's carry on with the oven",
            "Pick up where we left off",
            "Where were we?",
            "can you continue?",
            "继续吧",
        ] {
            assert!(asks_to_resume(&key(message)), "{message}");
        }
        for message in [
            "",
            "ok",
            "Make the upload resume after a crash",
            "Do not continue on errors",
        ] {
            assert!(!asks_to_resume(&key(message)), "{message}");
        }
    }
}
