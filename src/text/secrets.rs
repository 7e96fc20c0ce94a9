//! Finds what is shaped like a key, a token or a password, so that it is not saved.

use leakguard::{Kind, Mask, Redactor};

const MASK: &str = "[masked]";

/// The library also finds addresses and card numbers, which notes have good reasons to hold.
const CREDENTIAL_KINDS: [Kind; 12] = [
    Kind::AwsAccessKey,
    Kind::AzureConnectionString,
    Kind::DiscordToken,
    Kind::GitHubToken,
    Kind::GoogleApiKey,
    Kind::Jwt,
    Kind::OpenAiKey,
    Kind::PrivateKey,
    Kind::SlackToken,
    Kind::StripeKey,
    Kind::TelegramToken,
    Kind::UrlCredentials,
];

fn redactor() -> Redactor {
    Redactor::only(&CREDENTIAL_KINDS).mask(Mask::fixed(MASK))
}

pub fn mask(text: &str) -> String {
    redactor().clean(text)
}
