//! The other spellings that code has for an English word, which stemming does not join.

use inquest_words::Word;

use super::k;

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

fn term(text: &str) -> String {
    inquest_words::term(Word { text, compound: false })
}

/// Terms for a lowercased word other than its own, each with how surely it means the same.
pub fn of(word: &str, stem: &str) -> Vec<(String, f32)> {
    let mut found = Vec::new();
    if !word.bytes().all(|byte| byte.is_ascii_lowercase()) {
        return found;
    }
    let rows = ABBREVIATIONS.split(' ').filter_map(|row| row.split_once(':'));
    for (long, short) in rows.filter(|(long, _)| long.as_bytes().first() == word.as_bytes().first()) {
        if long.starts_with(&stem[..stem.len().min(3)]) && term(long) == stem {
            found.extend(short.split(',').map(|short| (term(short), k("abbr", 0.6))));
        } else if short.split(',').any(|short| short == stem) {
            found.push((term(long), k("abbr", 0.6)));
        }
    }
    // The stemmer keeps "parser" apart from "parse", and "router" from "routing".
    let weight = k("agent", 0.5);
    match stem.strip_suffix("er").or_else(|| stem.strip_suffix("or")) {
        Some(root) if root.len() >= 4 => found.extend([(term(&format!("{root}ing")), weight)]),
        None if stem.len() >= 3 => {
            let root = word
                .strip_suffix("ing")
                .or_else(|| word.strip_suffix("ed"))
                .unwrap_or(stem.trim_end_matches('e'));
            found.extend(["er", "or"].map(|ending| (term(&format!("{root}{ending}")), weight)));
        }
        _ => {}
    }
    found.retain(|(other, weight)| other != stem && *weight > 0.0);
    found.sort_by(|a, b| a.0.cmp(&b.0));
    found.dedup_by(|a, b| a.0 == b.0);
    found
}
