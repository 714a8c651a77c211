//! What a search knows about English beyond stemming: vague words, other spellings and synonyms.

use inquest_words::Word;

use crate::learned;

/// What people call any piece of code, and what they ask of it. A question with nothing else but a name is
/// about that name.
const WORDS_OF_ASKING: [&str; 16] = [
    "call",
    "class",
    "code",
    "codebas",
    "decid",
    "defin",
    "function",
    "handl",
    "happen",
    "implement",
    "locat",
    "logic",
    "mean",
    "method",
    "purpos",
    "respons",
];
/// Things in programs that only share a stem with one of those.
const NOT_ASKING: [&str; 3] = ["response", "locator", "location"];
/// A word with no more emphasis than this is vague.
pub const VAGUE_EMPHASIS: f32 = 0.45;
pub const LEAST_EMPHASIS: f32 = 0.3;

/// Each line has words that programmers use for one another.
const SYNONYMS: &str = include_str!("../words/synonyms.txt");

/// Each word with its usual short forms.
const ABBREVIATIONS: &str = "address:addr allocate:alloc allocator:alloc application:app argument:arg,args \
    asynchronous:async attribute:attr authentication:auth authorization:auth,authz boolean:bool buffer:buf \
    calculate:calc callback:cb certificate:cert channel:chan character:char column:col command:cmd compare:cmp \
    configuration:config,conf,cfg connection:conn constant:const context:ctx convert:conv credential:cred \
    current:cur,curr database:db declaration:decl definition:def delete:del dependency:dep,deps \
    description:desc destination:dest,dst dictionary:dict difference:diff directory:dir document:doc \
    documentation:doc element:elem environment:env error:err evaluate:eval exception:exc execute:exec \
    expression:expr extension:ext format:fmt function:func,fn generate:gen identifier:id,ident image:img \
    implementation:impl index:idx information:info initialize:init initialise:init integer:int iterator:iter \
    language:lang length:len library:lib manager:mgr maximum:max memory:mem message:msg minimum:min module:mod \
    multiplexer:mux namespace:ns number:num object:obj operation:op option:opt package:pkg parameter:param \
    password:passwd,pwd pointer:ptr position:pos previous:prev process:proc property:prop protocol:proto \
    receive:recv reference:ref repository:repo representation:repr request:req response:resp,res schedule:sched \
    sequence:seq socket:sock source:src specification:spec statement:stmt statistics:stats string:str \
    synchronous:sync synchronize:sync system:sys temporary:temp,tmp transaction:tx,txn utility:util value:val \
    variable:var vector:vec";

const BRITISH_AND_AMERICAN: [(&str, &str); 4] =
    [("ise", "ize"), ("isi", "izi"), ("isat", "izat"), ("our", "or")];
/// Endings of a verb and of its noun, which the stemmer keeps apart: "resolve" and "resolution".
const VERBS_AND_NOUNS: &str = "olve:olution oke:ocation ify:ification ply:plication ribe:ription ert:ersion \
    end:ension and:ansion ude:usion ide:ision mit:mission uce:uction ume:umption eive:eption ose:osition \
    ine:inition are:arison ster:stration eate:eation ore:orage ail:ailure over:overy yze:ysis ire:isition \
    ire:iry roy:ruction";
/// Verbs with the forms that the stemmer does not know.
const IRREGULAR_VERBS: &str = "bind:bound build:built catch:caught choose:chosen choose:choice draw:drawn \
    find:found freeze:frozen hide:hidden hold:held keep:kept lose:lost send:sent show:shown throw:thrown \
    write:written override:overridden overwrite:overwritten break:broken";
/// How surely each sort of variant means the same as the word.
const SPELLING: f32 = 0.9;
const OTHER_FORM: f32 = 0.8;
const ABBREVIATION: f32 = 0.6;
/// From an action to what does it, or back: "parse" and "parser".
const DOER: f32 = 0.5;
/// How much a related word says, where the word itself says 1.
const SYNONYM: f32 = 0.5;
const ASSOCIATION: f32 = 0.3;

pub fn term(text: &str) -> String {
    inquest_words::term(Word { text, compound: false })
}

/// From 0 to 1: how much a lowercased word says about which code is meant, however rare it is.
pub fn emphasis(word: &str, stem: &str) -> f32 {
    let is_asking = WORDS_OF_ASKING.contains(&stem) && !NOT_ASKING.iter().any(|name| word.starts_with(name));
    if is_asking { LEAST_EMPHASIS } else { learned::emphasis(stem).unwrap_or(1.0) }
}

/// The terms that code may have in place of this one, although they do not mean quite the same.
pub fn related(stem: &str) -> Vec<(String, f32)> {
    let start = &stem[..stem.floor_char_boundary(stem.len().saturating_sub(1).max(2))];
    let lines = SYNONYMS.match_indices(start).filter_map(|(at, _)| {
        let is_word_start = at == 0 || SYNONYMS[..at].ends_with([' ', '\n']);
        let word = SYNONYMS[at..].split_whitespace().next()?;
        let line_start = || SYNONYMS[..at].rfind('\n').map_or(0, |end| end + 1);
        (is_word_start && term(word) == stem).then(|| SYNONYMS[line_start()..].lines().next())?
    });
    let synonyms = lines.flat_map(str::split_whitespace).map(|word| (term(word), SYNONYM));
    let associations = learned::associations(stem).map(|other| (other.to_owned(), ASSOCIATION));
    let mut found: Vec<(String, f32)> = Vec::new();
    for (other, certainty) in synonyms.chain(associations) {
        if other != stem && found.iter().all(|(known, _)| *known != other) {
            found.push((other, certainty));
        }
    }
    found
}

/// The other terms that code may have for a lowercased word, each with how surely it means the same.
pub fn variants(word: &str, stem: &str) -> Vec<(String, f32)> {
    if !word.bytes().all(|byte| byte.is_ascii_lowercase()) {
        return Vec::new();
    }
    let mut found = Vec::new();
    for (british, american) in BRITISH_AND_AMERICAN {
        for (from, to) in [(british, american), (american, british)] {
            let parts = word.rsplit_once(from).filter(|(before, _)| before.len() >= 3);
            found.extend(parts.map(|(before, after)| (term(&[before, to, after].concat()), SPELLING)));
        }
    }
    for (long, short) in ABBREVIATIONS.split(' ').filter_map(|row| row.split_once(':')) {
        if long.starts_with(&stem[..stem.len().min(3)]) && term(long) == stem {
            found.extend(short.split(',').map(|short| (term(short), ABBREVIATION)));
        } else if short.split(',').any(|short| short == stem) {
            found.push((term(long), ABBREVIATION));
        }
    }
    found.extend(other_forms(word).iter().map(|form| (term(form), OTHER_FORM)));
    // The stemmer keeps "parser" apart from "parse", and "router" from "routing".
    match stem.strip_suffix("er").or_else(|| stem.strip_suffix("or")) {
        Some(root) if root.len() >= 4 => found.push((term(&format!("{root}ing")), DOER)),
        None if stem.len() >= 3 => {
            let inflected = word.strip_suffix("ing").or_else(|| word.strip_suffix("ed"));
            let root = inflected.unwrap_or(stem.trim_end_matches('e'));
            found.extend(["er", "or"].map(|ending| (term(&format!("{root}{ending}")), DOER)));
        }
        _ => {}
    }
    found.retain(|(other, _)| other != stem);
    found.sort_by(|a, b| a.0.cmp(&b.0));
    found.dedup_by(|a, b| a.0 == b.0);
    found
}

/// The noun of a verb or its past, and the other way round. Most are no words, and so match nothing.
fn other_forms(word: &str) -> Vec<String> {
    let roots = ["s", "ed", "ing"].iter().filter_map(|ending| word.strip_suffix(ending));
    let restored = roots.flat_map(|root| match root.strip_suffix("ie").or(root.strip_suffix('i')) {
        Some(start) => [format!("{start}y"), root.to_owned()],
        None => [format!("{root}e"), root.to_owned()],
    });
    let mut forms = Vec::new();
    for plain in restored.chain([word.to_owned()]) {
        for (list, shortest_start) in [(VERBS_AND_NOUNS, 1), (IRREGULAR_VERBS, 0)] {
            let pairs = list.split(' ').filter_map(|pair| pair.split_once(':'));
            for (from, to) in pairs.flat_map(|(verb, other)| [(verb, other), (other, verb)]) {
                let start = plain.strip_suffix(from).filter(|start| start.len() >= shortest_start);
                forms.extend(start.map(|start| [start, to].concat()));
            }
        }
    }
    forms
}

#[test]
fn words_reach_their_other_spellings() {
    for (word, other) in [
        ("tokenizer", "tokeniser"),
        ("colours", "color"),
        ("routing", "router"),
        ("parser", "parse"),
        ("ctx", "context"),
        ("resolved", "resolution"),
        ("verifies", "verification"),
        ("registration", "register"),
        ("thrown", "throw"),
    ] {
        assert!(variants(word, &term(word)).iter().any(|variant| variant.0 == term(other)), "{word}");
    }
}

#[test]
fn a_word_is_not_vague_for_sharing_a_stem_with_a_vague_one() {
    let vague = |word| emphasis(word, &term(word)) <= VAGUE_EMPHASIS;
    assert_eq!(["properly", "handling", "implementation", "responsible"].map(vague), [true; 4]);
    assert_eq!(["response", "kafka", "socket", "server"].map(vague), [false; 4]);
}

#[test]
fn a_word_reaches_its_synonyms_and_not_those_of_a_longer_word() {
    let reaches = |word, other| related(&term(word)).contains(&(term(other), SYNONYM));
    assert!(reaches("folders", "directory") && reaches("erased", "delete"));
    assert!(!reaches("fold", "directory"));
}
