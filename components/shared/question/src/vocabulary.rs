//! What a search knows about English beyond stemming: vague words, and other spellings.

use std::collections::HashSet;
use std::sync::LazyLock;

use inquest_words::Word;

/// Words in which people talk about any code. Code seldom has them, so their rarity would make them seem important.
const VAGUE_WORDS: &str = "abstraction achieve actual affect allow alternative approach appropriate \
    architectural architecture avoid behavior behaviour benefit capability cause class code codebase \
    compared complex concern consistency consistent correct correctly coupling decision decouple defined \
    design determine different directly effect efficiency employ enable enforce ensure exist facilitate flow \
    framework function functionality guarantee handle happen helper impact implement implication influence \
    instance instead integrate interact internal involve leverage like located logic maintain make mechanism \
    method multiple necessary need occur overall particular perform potential prevent principle process \
    proper provide purpose refactor reflect regarding relationship rely responsibility role scenario \
    semantic separate serve specific strategy structure support system underlying various versus way \
    anything everything nothing something somewhere call decide kept know mean pick put suppose turn want";

/// Things in programs that only share a stem with one of those.
const NOT_VAGUE: &str = "response integrity provider separator locator location reflection interactive";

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
/// How surely each sort of variant means the same as the word.
const SPELLING: f32 = 0.9;
const ABBREVIATION: f32 = 0.6;
/// From an action to what does it, or back: "parse" and "parser".
const DOER: f32 = 0.5;

pub fn term(text: &str) -> String {
    inquest_words::term(Word { text, compound: false })
}

pub fn is_vague(word: &str, stem: &str) -> bool {
    static STEMS: LazyLock<HashSet<String>> = LazyLock::new(|| inquest_words::terms(VAGUE_WORDS));
    STEMS.contains(stem) && !NOT_VAGUE.split(' ').any(|specific| word.starts_with(specific))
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

#[test]
fn words_reach_their_other_spellings() {
    for (word, other) in [
        ("tokenizer", "tokeniser"),
        ("colours", "color"),
        ("routing", "router"),
        ("parser", "parse"),
        ("ctx", "context"),
    ] {
        assert!(variants(word, &term(word)).iter().any(|variant| variant.0 == term(other)), "{word}");
    }
}

#[test]
fn a_word_is_not_vague_for_sharing_a_stem_with_a_vague_one() {
    let vague = |word| is_vague(word, &term(word));
    assert!(["mechanisms", "handling", "implementation", "responsible"].map(vague) == [true; 4]);
    assert!(["response", "integrity", "provider", "server"].map(vague) == [false; 4]);
}
