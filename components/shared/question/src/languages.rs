//! Tells that a question is not in English, and gives the English terms that code may have for its words.

use inquest_words::{is_ideograph, is_stop_word};

use crate::vocabulary::{term, variants};

/// Each line has English words, a colon, and how they start in other languages, without accents.
const TRANSLATIONS: &str = include_str!("../words/translations.txt");
const TRANSLATION: f32 = 0.9;
const COGNATE: f32 = 0.7;
/// A shorter entry in the Latin alphabet is a whole word. A longer one may also be part of a German compound.
const SHORTEST_START: usize = 4;
const SHORTEST_IN_A_COMPOUND: usize = 5;

/// The small words of each language that is written in the Latin alphabet, without accents.
const SMALL_WORDS: [(&str, &str); 9] = [
    (
        "Spanish",
        "al como con cual cuales cuando de del donde el en es esta estan este hace hay la las lo los para pasa \
         por puedo que se si sin son su un una y funciona",
    ),
    (
        "Portuguese",
        "ao com como da das de dos e em esta este faz na nao nas nos o onde os para pela pelo por posso quais \
         qual quando que sao se sem um uma funciona acontece",
    ),
    (
        "French",
        "au aux avec ce cette comment d dans de des du elle en est et fait il je l la le les ou par pas peut \
         pour pourquoi qu quand que quel quelle quelles quels qui se si sont sur un une y fonctionne",
    ),
    (
        "German",
        "auf aus bei beim das dem den der des die ein eine einem einen einer es fur gibt ich im ist kann man \
         mit nach nicht oder sich sind und viele vom von wann warum welche welcher welches wenn werden wie wird \
         wo zu zum funktioniert passiert",
    ),
    (
        "Italian",
        "che come con cosa dei del della delle di dove e gli il la le lo nel nella per perche qual quale quali \
         quando si sono un una vengono viene funziona",
    ),
    ("Dutch", "de een en het hoe ik kan met niet van voor waar waarom wat welke worden wordt zijn"),
    ("Polish", "czy dla dlaczego gdzie jak jaka jaki jakie jest na nie sa sie w z"),
    ("Turkish", "bir bu hangi icin ile kac mi nasil ne neden nedir nerede ve"),
    ("Indonesian", "apa bagaimana berapa dan dari dengan di ini itu mana mengapa untuk yang"),
];
/// The same for the other scripts. A pair of Chinese characters is small if either of them is here.
const SMALL_CYRILLIC: &str = "в во где для если есть за и из или как какая какие какой когда ли на не от по \
    почему при происходит работает с что это";
const SMALL_IDEOGRAPHS: &str = "的是在了吗呢么什怎如何哪里为这个和被会有我些";

/// Endings of nouns and verbs, each with the English ones that it may stand for.
const COGNATE_ENDINGS: &str = "ciones:tion cion:tion coes:tion cao:tion zioni:tion zione:tion tionen:tion \
    idades:ity idade:ity idad:ity itat:ity ite:ity ita:ity adores:ator,er ador:ator,er ateurs:ator ateur:ator \
    atore:ator eurs:er,or eur:er,or ierung:,ate ieren:,ate iert:,ate ados:,ate adas:,ate ado:,ate ada:,ate \
    ato:,ate ees:,ate ee:,ate ent:,e ar:,ate,e er:,ate,e ir:,e an:,ate,e en:,e os:,e as:,e es:,e o:,e a:,ate,e e:";

/// The name of the language that a text is in, unless that is English or cannot be told.
pub fn other_than_english(text: &str) -> Option<&'static str> {
    // A name or a quotation may be in any language.
    let prose = text.split(['`', '"']).step_by(2).collect::<Vec<_>>().join(" ");
    let words: Vec<String> = prose.split_whitespace().flat_map(plain_words).collect();
    let english = words.iter().filter(|word| word.len() > 2 && is_stop_word(word)).count();
    let letters = |is_of_script: fn(char) -> bool| prose.chars().filter(|c| is_of_script(*c)).count();
    let is_kana = |c| matches!(c, '\u{3040}'..='\u{30ff}');
    if letters(|c| c.is_alphabetic() && c > '\u{36f}' && !matches!(c, '\u{1e00}'..='\u{1eff}'))
        > 4 * english + 1
    {
        type HasLetter = fn(char) -> bool;
        let scripts: [(&str, HasLetter); 4] = [
            ("Japanese", is_kana),
            ("Korean", |c| matches!(c, '\u{ac00}'..='\u{d7af}')),
            ("Chinese", is_ideograph),
            ("Russian", |c| matches!(c, 'ы' | 'э' | 'ё')),
        ];
        let found = scripts.into_iter().find(|(_, is_of_script)| letters(*is_of_script) > 0);
        return Some(found.map_or("another language", |(name, _)| name));
    }
    let small = |list: &str| words.iter().filter(|word| is_listed(list, word)).count();
    let counts = SMALL_WORDS.iter().rev().map(|(language, list)| (*language, small(list)));
    let has_accents = usize::from(letters(|c| c == '¿' || (c.is_alphabetic() && !c.is_ascii())) > 0);
    let (language, count) = counts.max_by_key(|(_, count)| *count)?;
    (count > english && count + has_accents >= 2 && 6 * count >= words.len()).then_some(language)
}

/// The words of something written without spaces. A name such as `os.path` has none.
fn plain_words(written: &str) -> Vec<String> {
    let bare = written.trim_matches(|c: char| !c.is_alphanumeric());
    let is_prose = bare.chars().all(|c| c.is_alphabetic() || "'’-".contains(c));
    if is_prose { bare.split(['\'', '’']).map(without_accents).collect() } else { Vec::new() }
}

fn is_listed(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

fn without_accents(word: &str) -> String {
    const ACCENTED: [(&str, char); 9] = [
        ("áàâãäą", 'a'),
        ("éèêëę", 'e'),
        ("íìîïı", 'i'),
        ("óòôõö", 'o'),
        ("úùûü", 'u'),
        ("çć", 'c'),
        ("ñń", 'n'),
        ("şś", 's'),
        ("ё", 'е'),
    ];
    let plain = |c| ACCENTED.iter().find(|(accented, _)| accented.contains(c)).map_or(c, |(_, plain)| *plain);
    word.to_lowercase().replace('ß', "ss").chars().map(plain).collect()
}

/// Whether a word of a question in this language says nothing about which code is meant.
pub fn is_small_word(language: &str, word: &str) -> bool {
    let of_language = SMALL_WORDS.iter().find(|(name, _)| *name == language);
    is_listed(of_language.map_or(SMALL_CYRILLIC, |(_, list)| list), &without_accents(word))
}

/// Whether a pair of characters is likely to be grammar, or to lie across two words.
pub fn is_between_words(pair: &str) -> bool {
    pair.chars().any(|c| SMALL_IDEOGRAPHS.contains(c) || matches!(c, '\u{3040}'..='\u{309f}'))
}

/// Each entry of the table, with its English words.
fn entries() -> impl Iterator<Item = (&'static str, &'static str)> {
    let rows = TRANSLATIONS.lines().filter_map(|line| line.split_once(": "));
    rows.flat_map(|(english, others)| others.split(' ').map(move |other| (other, english)))
}

/// The Chinese, Japanese and Korean words of the table that a text has, each with its English terms.
pub fn ideographic_words(text: &str) -> Vec<(&'static str, Vec<(String, f32)>)> {
    let found: Vec<_> =
        entries().filter(|(word, _)| word.starts_with(is_ideograph) && text.contains(word)).collect();
    let is_part =
        |word: &str| found.iter().any(|(other, _)| other.len() > word.len() && other.contains(word));
    let whole = found.iter().filter(|(word, _)| !is_part(word));
    whole.map(|(word, english)| (*word, translated(english.split(' ')))).collect()
}

/// The English terms for a word in an alphabet, each with how surely it means the same.
pub fn english_terms(language: &str, word: &str) -> Vec<(String, f32)> {
    let word = without_accents(word);
    let starts = |entry: &str| word == entry || (entry.len() >= SHORTEST_START && word.starts_with(entry));
    let longest = entries().filter(|(entry, _)| starts(entry)).map(|(entry, _)| entry.len()).max();
    let fits = |entry: &str| {
        let is_later_part =
            entry.len() >= SHORTEST_IN_A_COMPOUND && word.rfind(entry).is_some_and(|at| at > 3);
        (starts(entry) && Some(entry.len()) == longest) || (language == "German" && is_later_part)
    };
    let english = entries().filter(|(entry, _)| fits(entry)).flat_map(|(_, english)| english.split(' '));
    let mut found = translated(english);
    found.extend(cognates(language, &word).iter().map(|cognate| (term(cognate), COGNATE)));
    found
}

/// The terms of English words, with their abbreviations and other forms.
fn translated<'a>(english: impl Iterator<Item = &'a str>) -> Vec<(String, f32)> {
    let mut found = Vec::new();
    for word in english {
        found.push((term(word), TRANSLATION));
        found
            .extend(variants(word, &term(word)).into_iter().map(|(other, sure)| (other, TRANSLATION * sure)));
    }
    found
}

fn cognates(language: &str, word: &str) -> Vec<String> {
    if !word.is_ascii() {
        return Vec::new();
    }
    let word = if language == "German" { word.replace('k', "c") } else { word.to_owned() };
    let mut rules = COGNATE_ENDINGS.split_whitespace().filter_map(|rule| rule.split_once(':'));
    let rule = rules.find_map(|(ending, english)| {
        Some((word.strip_suffix(ending).filter(|root| root.len() >= SHORTEST_START)?, english))
    });
    let changed =
        rule.into_iter().flat_map(|(root, endings)| endings.split(',').map(move |it| [root, it].concat()));
    changed.chain([word.clone()]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_language_is_told_by_its_small_words_or_its_script() {
        for (question, language) in [
            ("¿Dónde se calcula el impuesto?", "Spanish"),
            ("Où est calculée la taxe ?", "French"),
            ("Wo wird die Steuer berechnet?", "German"),
            ("onde o imposto é calculado?", "Portuguese"),
            ("税率はどこで決まりますか", "Japanese"),
            ("`Cart.total` 在哪里计算", "Chinese"),
            ("где вычисляется налог", "Russian"),
        ] {
            assert_eq!(other_than_english(question), Some(language), "{question}");
        }
    }

    #[test]
    fn english_is_not_taken_for_another_language() {
        for question in [
            "where does the worker die?",
            "os.path en_US",
            "how is \"el total de la cesta\" translated?",
            "what does the comment 订单 mean here?",
            "comment parser",
            "",
        ] {
            assert_eq!(other_than_english(question), None, "{question}");
        }
    }

    #[test]
    fn a_word_reaches_english_by_the_table_or_as_a_cognate() {
        for (language, word, english) in [
            ("Spanish", "contraseñas", "password"),
            ("Spanish", "paginación", "pagination"),
            ("French", "interpolées", "interpolate"),
            ("German", "Verbindungsfehler", "error"),
            ("Russian", "запросов", "request"),
        ] {
            assert!(english_terms(language, word).iter().any(|(it, _)| *it == term(english)), "{word}");
        }
    }
}
