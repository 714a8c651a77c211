//! Recognises files that hold secrets, and masks tokens that were pasted into other files.
//!
//! The scan is written out, not a set of regular expressions: compiling those would cost more
//! than all the rest of a one-file refresh.

use std::collections::HashSet;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::text::listed;
use super::{file_name, language, runs, stem_and_extension};

const MASK: &str = "[masked]";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Secrets {
    /// Leaves out files that hold secrets, and masks tokens in the rest.
    #[default]
    Hide,
    Keep,
}

const SECRET_NAMES: &str = ".netrc _netrc .npmrc .pypirc .pgpass .htpasswd .git-credentials .dockercfg .envrc \
    .s3cfg .vault-token id_rsa id_dsa id_ecdsa id_ed25519";
/// Commands go by these names too.
const SECRET_UNLESS_SCRIPT: &str = "credentials kubeconfig";
const SECRET_EXTENSIONS: &str = "pem key p12 pfx p8 ppk jks keystore kdbx tfstate tfvars";
/// How the tokens of well-known services start.
const TOKEN_PREFIXES: &[&str] = &[
    "ghp_",
    "gho_",
    "ghu_",
    "ghs_",
    "ghr_",
    "github_pat_",
    "glpat-",
    "sk-",
    "sk_live_",
    "sk_test_",
    "rk_live_",
    "whsec_",
    "gsk_",
    "xai-",
    "hf_",
    "xoxb-",
    "xoxp-",
    "xoxa-",
    "xoxs-",
    "xapp-",
    "AIza",
    "GOCSPX-",
    "npm_",
    "pypi-",
    "dop_v1_",
    "shpat_",
    "dckr_pat_",
];
const SECRET_WORDS: &[&str] = &[
    "secret",
    "token",
    "password",
    "passwd",
    "pwd",
    "apikey",
    "accesskey",
    "privatekey",
    "secretkey",
    "accountkey",
];

/// Whether a lowercased file name is one that credentials are kept under.
pub fn is_secret_name(name: &str) -> bool {
    let (stem, extension) = stem_and_extension(name);
    let template = ["example", "sample", "template", "dist"].iter().any(|word| name.contains(word));
    let dotenv =
        name == ".env" || (name.starts_with(".env.") && !name.ends_with(".d.ts")) || extension == "env";
    let store = matches!(stem, "secrets" | ".secrets" | "credentials")
        && language::by_extension(extension)
            .is_some_and(|found| matches!(found, "json" | "yaml" | "toml" | "ini"));
    ((dotenv || store) && !template) || listed(SECRET_NAMES, name) || listed(SECRET_EXTENSIONS, extension)
}

/// For the names that only the content can decide on.
pub fn is_store_of_secrets(path: &str, text: &str) -> bool {
    listed(SECRET_UNLESS_SCRIPT, &file_name(path).to_ascii_lowercase()) && !text.starts_with("#!")
}

pub fn is_private_key(text: &str) -> bool {
    let first = text.trim_start().lines().next().unwrap_or_default();
    first.starts_with("-----BEGIN ") && first.contains("PRIVATE KEY")
}

/// Replaces each token, password and private key with `[masked]`. Lines keep their numbers.
pub fn mask_secrets(text: &str) -> String {
    let mut secrets = Vec::new();
    // `contains` is several times faster than the searches that it saves.
    if text.contains("PRIVATE KEY") {
        private_keys(text, &mut secrets);
    }
    if text.contains("://") {
        url_passwords(text, &mut secrets);
    }
    let mut assigned = Vec::new();
    for run in runs(text, 0..text.len(), |byte| is_in_name(byte) || byte == b'-') {
        match known_token(text, &run) {
            Some(token) => secrets.push(token),
            None => assigned.extend(assigned_secret(text, &run)),
        }
    }
    secrets.extend(without_variables(text, assigned));
    secrets.sort_by_key(|secret| secret.start);

    let mut masked = String::with_capacity(text.len());
    let mut copied = 0;
    for secret in secrets {
        if secret.start >= copied {
            masked.extend([&text[copied..secret.start], MASK]);
        }
        copied = copied.max(secret.end);
    }
    masked + &text[copied..]
}

fn is_in_name(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

/// Takes out the values that are variables: those that have no quotes, and that the text also has as a name of
/// its own, where it is declared or imported. `values` are in order.
fn without_variables(text: &str, mut values: Vec<Range<usize>>) -> Vec<Range<usize>> {
    let is_bare = |at: &Range<usize>| !text[..at.start].ends_with(['"', '\'', '`']);
    let bare: HashSet<&str> = values.iter().filter(|at| is_bare(at)).map(|at| &text[at.clone()]).collect();
    if bare.is_empty() {
        return values;
    }
    let is_value = |run: &Range<usize>| values.binary_search_by_key(&run.start, |at| at.start).is_ok();
    // A secret is often repeated after `Bearer ` or in quotes, and no variable is declared there.
    let is_declared =
        |run: &Range<usize>| is_bare(run) && !is_value(run) && !text[..run.start].ends_with("Bearer ");
    let names = runs(text, 0..text.len(), is_in_name).filter(|run| bare.contains(&text[run.clone()]));
    let variables: HashSet<&str> = names.filter(is_declared).map(|run| &text[run]).collect();
    values.retain(|at| !is_bare(at) || !variables.contains(&text[at.clone()]));
    values
}

/// Whether it is short words and numbers joined by underscores, such as `s3_v4_token_b64`.
fn is_snake_case(value: &str) -> bool {
    let is_word = |part: &str| part.len() >= 3 && part.bytes().all(|byte| byte.is_ascii_alphabetic());
    let is_short = |part: &str| part.len() <= 8 && part.bytes().all(|byte| byte.is_ascii_alphanumeric());
    let has_one_case = !value.contains(char::is_uppercase) || !value.contains(char::is_lowercase);
    let parts = || value.split('_');
    has_one_case
        && parts().count() > 2
        && parts().any(is_word)
        && parts().all(|part| is_word(part) || is_short(part))
}

fn is_base64(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/' | b'=')
}

#[derive(PartialEq)]
enum CharacterClass {
    Digit,
    Capital,
    Small,
}

impl CharacterClass {
    fn of(byte: u8) -> Option<CharacterClass> {
        match byte {
            b'0'..=b'9' => Some(CharacterClass::Digit),
            b'A'..=b'Z' => Some(CharacterClass::Capital),
            b'a'..=b'z' => Some(CharacterClass::Small),
            _ => None,
        }
    }
}

/// Whether a value is too disorderly to be a word, a name or a placeholder.
fn looks_random(value: &str) -> bool {
    // Random text often switches between digits, capitals and small letters. A word that starts with a
    // capital does so too, so that switch is not counted.
    let classes = || value.bytes().filter_map(CharacterClass::of);
    let is_switch = |pair: &(CharacterClass, CharacterClass)| {
        pair.0 != pair.1 && *pair != (CharacterClass::Capital, CharacterClass::Small)
    };
    let changes = classes().zip(classes().skip(1)).filter(is_switch).count();
    let digits = value.bytes().filter(u8::is_ascii_digit).count();
    (digits > 0 && changes * 4 >= value.len()) || changes * 3 >= value.len().max(16)
}

/// Adds the encoded lines that follow each `PRIVATE KEY-----` header.
fn private_keys(text: &str, secrets: &mut Vec<Range<usize>>) {
    let mut done = 0;
    for (at, header) in text.match_indices("PRIVATE KEY") {
        let body = at + header.len();
        if at < done || !text[body..].trim_start_matches(" BLOCK").starts_with("-----") {
            continue;
        }
        let window = &text[body..text.floor_char_boundary(body + 16_000)];
        let end = body + window.find("-----END").unwrap_or(window.len());
        let long = |run: &Range<usize>| {
            run.len() >= 16 && !text[run.clone()].bytes().all(|b| b.is_ascii_lowercase())
        };
        // Code that merely names the header is followed by no encoded data.
        let encoded = runs(text, body..end, is_base64).filter(|run| run.len() >= 4);
        if runs(text, body..end.min(body + 200), is_base64).any(|run| run.len() >= 24 && long(&run)) {
            let closed = end < body + window.len();
            secrets.extend(encoded.filter(|run| closed || long(run)));
            done = end + 40;
        }
    }
}

fn url_passwords(text: &str, secrets: &mut Vec<Range<usize>>) {
    for (at, separator) in text.match_indices("://") {
        let start = at + separator.len();
        let authority = text[start..].split(|c: char| c.is_whitespace() || "/\"'`".contains(c)).next();
        let credentials = authority.and_then(|authority| authority.rsplit_once('@')?.0.split_once(':'));
        if let Some((user, password)) = credentials
            && !is_placeholder(password)
        {
            let password_start = start + user.len() + 1;
            secrets.push(password_start..password_start + password.len());
        }
    }
}

fn is_placeholder(value: &str) -> bool {
    value.starts_with(['$', '%', '*', '['])
        || value.contains(['{', '<', '('])
        || matches!(value, "" | "pass" | "password" | "pwd" | "secret")
}

/// The token of a well-known service that starts at `run`, which is one word of the text.
fn known_token(text: &str, run: &Range<usize>) -> Option<Range<usize>> {
    let word = &text[run.clone()];
    // JSON Web Tokens, and the tokens of SendGrid and Google, have dots in them.
    let starts_web_token = word.starts_with("eyJ") && text[run.end..].starts_with(".eyJ");
    if starts_web_token || matches!(word, "SG" | "ya29") {
        let in_token = |byte: &u8| byte.is_ascii_alphanumeric() || b"._-".contains(byte);
        let length = text[run.start..].bytes().take(8000).take_while(in_token).count();
        let token = run.start..run.start + length;
        return (length >= 40 && looks_random(&text[token.clone()])).then_some(token);
    }
    if word.len() < 20 {
        return None;
    }
    let amazon = word.len() == 20
        && (word.starts_with("AKIA") || word.starts_with("ASIA"))
        && word.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit());
    // `npm_config_registry_url` starts like a token too, but is made of short words.
    let prefixed = TOKEN_PREFIXES
        .iter()
        .filter_map(|prefix| word.strip_prefix(prefix))
        .filter(|rest| !is_snake_case(rest))
        .any(|rest| looks_random(rest) || rest.split(['_', '-']).any(|part| part.len() >= 20));
    let bearer = text[..run.start].ends_with("Bearer ") && looks_random(word);
    (amazon || prefixed || bearer).then(|| run.clone())
}

/// The value in `api_key = "…"`, `"password": "…"` or `TOKEN=…`, where `name` is the key.
fn assigned_secret(text: &str, name: &Range<usize>) -> Option<Range<usize>> {
    if !names_a_secret(&text[name.clone()]) {
        return None;
    }
    let after = text[name.end..].trim_start_matches(['"', '\'', ']', ' ', '\t']);
    if !after.starts_with([':', '=']) {
        return None;
    }
    let line = after[..after.floor_char_boundary(2000)].lines().next()?;
    // A type may stand between the name and the value, as in `token: &str = "…"`.
    let typed = line.split_once(" = ").filter(|(kind, _)| kind.len() < 20 && !kind.contains(['"', '\'']));
    let rest = typed.map_or(line, |(_, value)| value).trim_start_matches([':', '=', '>', ' ', '\t']);
    let quoted = rest.strip_prefix(['"', '\'', '`']);
    let from = quoted.unwrap_or(rest);
    let value = from.split(|c: char| c.is_whitespace() || "\"'`,;".contains(c)).next()?;
    let start = text.len() - after.len() + line.len() - from.len();

    let is_password = text[name.clone()].to_ascii_lowercase().contains("passw");
    let has_digit = value.contains(|c: char| c.is_ascii_digit());
    let secret = match quoted {
        Some(_) if is_password => value.len() >= 6 && has_digit,
        Some(_) => value.len() >= 12 && (looks_random(value) || (value.len() >= 24 && has_digit)),
        // Without quotes it is a value only in a file of settings. In code it is a name.
        None => {
            value.len() >= 12
                && !value.contains(['.', '[', ':', ')'])
                && !value.contains("->")
                && !from[value.len()..].starts_with(',')
                && looks_random(value)
        }
    };
    // A person may well choose a password of words.
    let is_name = is_snake_case(value.trim_start_matches(['&', '@'])) && !is_password;
    (secret && !is_name && !is_placeholder(value) && !value.contains("://"))
        .then_some(start..start + value.len())
}

fn names_a_secret(name: &str) -> bool {
    let letters = || name.bytes().rev().filter(u8::is_ascii_alphabetic).map(|byte| byte.to_ascii_lowercase());
    // The last two letters rule out nearly every word of a file at once.
    let mut ending = letters();
    matches!(
        (ending.next(), ending.next()),
        (Some(b't' | b'n' | b'y'), Some(b'e')) | (Some(b'd'), Some(b'r' | b'w'))
    ) && SECRET_WORDS.iter().any(|word| letters().take(word.len()).eq(word.bytes().rev()))
}

#[cfg(test)]
mod tests {
    use super::*;

    const RANDOM: &str = "x7Kq2Lm9Zt4Vb8Nc1Rd6Hs3Jf5Wg0YpA2eUo";

    #[test]
    fn tokens_and_passwords_are_masked_where_they_stand() {
        for (before, secret, after) in [
            ("é client(\"", format!("ghp_{RANDOM}"), "\") # 🙂"),
            ("key: ", format!("sk-ant-api03-{RANDOM}"), "\n"),
            ("id = ", format!("AKIA{}", "IOSFODNN7EXAMPLE"), ""),
            ("jwt ", format!("eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.{RANDOM}"), " end"),
            ("const API_KEY: &str = \"", RANDOM.to_owned(), "\";"),
            ("{\"dbPassword\": \"", "hunter22".to_owned(), "\"}"),
            ("export AWS_SECRET_ACCESS_KEY=", format!("a/{RANDOM}"), "\n"),
            ("postgres://shop:", "s3cr@t".to_owned(), "@db/shop"),
            ("Authorization: Bearer ", RANDOM.to_owned(), ""),
        ] {
            assert_eq!(mask_secrets(&format!("{before}{secret}{after}")), format!("{before}{MASK}{after}"));
        }
    }

    #[test]
    fn a_private_key_in_source_is_masked_line_by_line() {
        let key = |body: &str| {
            format!("k = '''-----BEGIN RSA PRIVATE KEY-----\n{body}\n-----END RSA PRIVATE KEY-----'''\nnext")
        };
        assert_eq!(mask_secrets(&key(&format!("{RANDOM}\nAb3d=="))), key("[masked]\n[masked]"));
    }

    #[test]
    fn code_about_secrets_is_left_alone() {
        let code = "token = next_token(stream)\npassword = os.environ[\"DB_PASSWORD\"]\nnpm_config_registry_url\n\
            secret: \"${{ secrets.DEPLOY_1 }}\"\nhttps://user:{password}@host:80/\ntoken: Base64UrlEncodedToken\n\
            if line == \"-----BEGIN PRIVATE KEY-----\" { parse_the_encoded_body(line) }\n";
        assert_eq!(mask_secrets(code), code);
    }

    #[test]
    fn a_variable_is_no_secret_however_it_is_spelt() {
        for code in [
            "token = s3_v4_key_b64\n",
            "secret = &x509_v3_der_b64;\n",
            "token = this->m_s3V4b64X9\n",
            "function f(sha256V2Id3x) {\n  password = sha256V2Id3x;\n}\n",
            "hf_s3_v4_upload_b64_v2(x)\n",
        ] {
            assert_eq!(mask_secrets(code), code);
        }
        let repeated =
            format!("TOKEN={RANDOM}\nOLD_TOKEN={RANDOM}\ncurl -H 'Authorization: Bearer {RANDOM}'\n");
        assert_eq!(mask_secrets(&repeated), repeated.replace(RANDOM, MASK));
    }

    proptest::proptest! {
        #![proptest_config(proptest::test_runner::Config {
            cases: 2_000,
            rng_seed: proptest::test_runner::RngSeed::Fixed(7),
            failure_persistence: None,
            ..Default::default()
        })]

        #[test]
        fn masking_keeps_the_lines(text in "(token|password|=|: |\"|://|@|\n| |é|🙂|eyJ|\\.|PRIVATE KEY-----|-----END|a1B2c3D4e5F6){0,40}") {
            proptest::prop_assert_eq!(mask_secrets(&text).split('\n').count(), text.split('\n').count());
        }
    }
}
