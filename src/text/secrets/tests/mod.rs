//! Secrets are put together from pieces here, so that no scanner takes this file for a leak.

use proptest::prelude::*;

use super::*;

const MIXED: &str = "q8Zr2LmX0vTb7KpW4nYc9HsD1fGj";

/// Each form has `{}` where the value goes, and only the value may change.
fn assert_masks(value: &str, forms: &[&str]) {
    for form in forms {
        let masked = form.replace("{}", MASK);
        assert_eq!(mask(&form.replace("{}", value)), masked);
        assert_eq!(mask(&masked), masked);
        assert!(!names_unclear_credential(&masked), "{masked}");
    }
}

#[test]
fn a_token_is_masked_by_its_shape() {
    let hex = "0f3a9c1d".repeat(4);
    for (prefix, body) in [
        ("ghp_", "a1".repeat(18)),
        ("AKIA", "Q7".repeat(8)),
        ("sk-ant-", MIXED.to_owned()),
        ("", format!("{MIXED}/x+{MIXED}")),
        ("oven_", "QwErTyUiOpAsDfGhJkLzXcVb".to_owned()),
        ("oven_v1_", hex.clone()),
        ("oven", hex.clone()),
        ("OVEN-KEY-", MIXED.to_uppercase()),
        ("ov.", format!("{MIXED}.{hex}")),
    ] {
        assert_masks(&format!("{prefix}{body}"), &["use {} for now", "Try `{}`.", "用{}吧"]);
    }
    assert_masks(MIXED, &["https://hooks.chat.example/services/T01/{}"]);
}

#[test]
fn a_labelled_value_is_masked_and_its_label_stays() {
    let assigned = [
        "DB_PASSWORD={} make seed",
        "DB_PASSWORD_PROD={}",
        "JWT_SECRET='{}'",
        "Server=db;Uid=sa;Pwd={};Encrypt=yes",
        "{\"dbPassword\": \"{}\"}",
        "{\\\"password\\\":\\\"{}\\\"}",
        "'password' => '{}'",
        "<add key=\"DbPassword\" value=\"{}\"/>",
        "<password>{}</password>",
        "run it with --password {} again",
        "ALTER ROLE shop PASSWORD '{}';",
    ];
    let stated = [
        "the password is {}.",
        "The password for the staging database is now {}",
        "password is: {}",
        "**Password:** {}",
        "Password:\r\n  {}\r\n",
        "- name: DB_PASSWORD\n  value: {}",
        "| password | {} |",
        "密码：{}，好",
        "Das Passwort ist {}",
    ];
    assert_masks("tulips", &assigned);
    for value in ["Tulips77x", "Tül(ps77x!", "t#lips&roses"] {
        assert_masks(value, &assigned);
        assert_masks(value, &stated);
    }
    assert_masks("red tulips", &["password: \"{}\""]);
    assert_masks(
        "0f3a9c1d77e24b6a8d51",
        &[
            "my API key: {}",
            "Authorization: Bearer {}",
            "SECRET_KEY_BASE={}",
            "/feed?token={}&page=2",
        ],
    );
}

#[test]
fn a_password_is_masked_by_its_place_in_a_command() {
    for value in ["tulips", "Tul#ps/77@x"] {
        assert_masks(
            value,
            &[
                "mysql -u root -p{} shop",
                "`curl -s -u admin:{} https://shop.example`",
                "sshpass -p '{}' ssh -p 2222 shop",
                "docker login -u ci \\\n  -p {}",
                "redis-cli -a {} ping",
                "echo {} | sudo -S reboot",
                "CREATE USER shop IDENTIFIED BY '{}';",
                "postgres://shop:{}@db.example/shop",
            ],
        );
    }
}

#[test]
fn names_and_ordinary_notes_are_neither_masked_nor_unclear() {
    for text in [
        "The password is required, and the token: expired",
        "Password reset goes through `sendResetLink`",
        "Passwords are hashed with argon2id; the password is stored as SHA-256",
        "PASSWORD=$DB_PASSWORD, password=<yours>, password=process.env.SECRET, GH_TOKEN=ghp_...",
        "login(password=user.password), password: string, PASSWORD_MIN_LENGTH=12, max_tokens=4096",
        "The reset-password auth.test.ts:42 check fails. Fix reset_password #12345 first.",
        "The sort key is created_at_2024_01, and first_pass=complete",
        "--- PASS: TestOven2",
        "Work on sk-learn-compatible-estimator in JavaScript/TypeScript",
        "Fixed in 9fceb02d0ae598e95dc970b74767f19372d61af8, after main..9fceb02d0ae598e95dc970b74767f19372d61af8",
        "Rows 3f2504e0-4f89-11d3-9a0c-0305e82c3301 and 01HZX3K9QW7TB2M5VN8RJ4CD6F are broken",
        "Pod workflow-worker-ccc9464b7-jcczj calls queries.getEventsForWorkflow() with -p <password>",
        "'Authorization': `Bearer ${token}`",
        "Rename src/components/OAuth2CallbackHandler/useS3UploadProgress",
        "See https://docs.example/d/q8Zr2LmX0vTb7KpW4nYc9HsD1fGj and http://localhost:5173/@vite/client",
        "mysql -u root -p shop && mkdir -p out; docker run --name mysql -p3306:3306 -u 1000:1000",
    ] {
        assert_eq!(mask(text), text);
        assert!(!names_unclear_credential(text), "{text}");
    }
}

#[test]
fn a_value_that_cannot_be_told_from_its_sentence_is_unclear() {
    for text in [
        "the password is red tulips",
        "Staging password: tulips",
        "user ann, password tulips",
        "Use tulips as the password",
        "Tulips77x is the admin password",
        "Log in with admin / Tulips77x",
        "The token that works again, 0f3a9c1d77e24b6a8d51, ends today",
    ] {
        assert!(names_unclear_credential(&mask(text)), "{text}");
    }
}

#[test]
fn only_a_new_line_counts_as_added() {
    let before = "# Notes\npassword=tulips\n";
    assert_eq!(first_added_line(before, &format!("{before}All is well\n")), None);
    assert_eq!(
        first_added_line(before, &format!("{before}password=daisies\n")),
        Some(3)
    );
}

proptest! {
    #[test]
    fn no_mix_of_labels_and_marks_lets_a_private_span_out(
        text in "(password|token|mysql|curl|echo|密码|is|-p|-u|://|Ab1|é|[ \n=:@|;&\"'`“*<>\\\\./]){0,40}",
    ) {
        let masked = mask(&format!("{text} <private>Quill</private> {text} <private>Quill {text}"));
        prop_assert!(!masked.contains("Quill"));
        names_unclear_credential(&masked);
    }
}
