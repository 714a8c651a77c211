//! What the fitted models see of a question. The tool that fits them uses the same functions.

use inquest_words::is_ideograph;

/// The start of a long question says what it wants.
const MOST_TOKENS: usize = 80;
/// A word's first letters are a cue too, so that its other forms and its typos count.
const PREFIX: usize = 4;
const CODE: &str = "CODE";

/// The question cut at white space, and around each run of a script that has none.
pub fn tokens(question: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    for mut rest in question.split_whitespace() {
        while let Some(first) = rest.chars().next() {
            let end = rest.find(|letter| is_ideograph(letter) != is_ideograph(first)).unwrap_or(rest.len());
            tokens.push(&rest[..end]);
            rest = &rest[end..];
        }
    }
    tokens
}

/// A token in lowercase and without punctuation, or a word in capitals for the sort of thing that it is.
pub(crate) fn plain(token: &str) -> String {
    let bare = token.trim_matches(|letter: char| !letter.is_alphanumeric());
    let digits = bare.chars().filter(char::is_ascii_digit).count();
    if digits > 0 && bare.len() >= 7 && bare.chars().all(|letter| letter.is_ascii_hexdigit()) {
        "HASH".to_owned()
    } else if digits > 0 && bare.chars().all(|letter| letter.is_ascii_digit() || "v.".contains(letter)) {
        if token.contains('#') {
            "TICKET"
        } else if bare.contains(['v', '.']) {
            "VERSION"
        } else {
            "NUMBER"
        }
        .to_owned()
    } else if token.contains('/') {
        "PATH".to_owned()
    } else if !inquest_words::symbols(token).is_empty() || token.starts_with("--") {
        CODE.to_owned()
    } else {
        bare.to_lowercase().replace(['\'', '’'], "")
    }
}

fn prefix(word: &str) -> Option<String> {
    word.char_indices().nth(PREFIX).map(|(end, _)| format!("{}~", &word[..end]))
}

/// The cues of the whole question, each once.
pub fn of_question(question: &str) -> Vec<String> {
    let mut words = vec!["START".to_owned()];
    for token in tokens(question).into_iter().take(MOST_TOKENS) {
        if token.starts_with(is_ideograph) {
            inquest_words::words(token, |pair| words.push(pair.text.to_owned()));
        } else {
            words.extend(Some(plain(token)).filter(|word| !word.is_empty()));
        }
    }
    words.push("END".to_owned());
    let mut cues = vec![format!("LENGTH{}", words.len().ilog2())];
    cues.extend(words.iter().filter_map(|word| prefix(word)));
    cues.extend(words.windows(2).chain(words.windows(3)).map(|run| run.join(" ")));
    // "Which hooks exist" asks for a list, and "which hook runs first" does not.
    let is_plural = |word: &String| word.len() > 3 && word.ends_with('s') && !word.ends_with("ss");
    for (place, _) in words.iter().enumerate().filter(|(_, word)| is_plural(word)) {
        cues.extend(words[place.saturating_sub(3)..place].iter().map(|before| format!("{before} … PLURAL")));
        cues.push(format!("PLURAL {}", words[place + 1]));
    }
    cues.extend(words);
    cues.sort_unstable();
    cues.dedup();
    cues
}

/// The cues of each token, for whether it names the subject.
pub fn of_tokens(tokens: &[&str]) -> Vec<Vec<String>> {
    let words: Vec<String> = tokens.iter().map(|token| plain(token)).collect();
    let at = |place: Option<usize>| place.and_then(|place| words.get(place)).map_or("EDGE", String::as_str);
    let cues = |(place, word): (usize, &String)| {
        let (before, after) = (at(place.checked_sub(1)), at(Some(place + 1)));
        let mut cues = vec![
            "ANY".to_owned(),
            word.clone(),
            format!("{before} _"),
            format!("_ {after}"),
            format!("{before} [{word}]"),
            format!("[{word}] {after}"),
        ];
        cues.extend(prefix(word));
        cues
    };
    words.iter().enumerate().map(cues).collect()
}
