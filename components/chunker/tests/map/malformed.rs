//! Facts may come from a plugin, and source may be anything.

use inquest_map::{Map, MemorySource, check};

use crate::fixture::{assert_callers, files};

const SAMPLE: &str = r#"
--- a.ts
import { Base, run } from "./a";
export * from "./a";
export class Base<T> extends Cart<T[]> { run(each: (item: T) => Base<T>) { return this.run(each); } }
export class Cart<T> extends Base<Cart<T>> { item = new Cart().item; run() { super.run((it) => it.run()); } }
type Loop = Other<Loop>; type Other<T> = Loop | T[];
export function run(loop: Loop) { for (const [a] of loop) a.run(); return run(loop).run(); }
--- b.rs
use self::*;
struct Cart<T>(Box<Cart<T>>);
impl<T: Deref<T>> Deref for Cart<T> { type Target = Self; fn run(self) { self.0.run(); Self::run(self.a()?) } }
"#;

#[test]
fn no_facts_make_a_query_panic_or_run_on() {
    let sound = files(SAMPLE);
    let mut state = 1_u64;
    let mut below = |limit: usize| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 33) as usize % limit
    };
    let mut accepted = 0;
    for round in 0..400 {
        let mut files = sound.clone();
        let facts = &mut files[round % 2].1;
        let (words, symbols, terms) = (facts.words.len(), facts.symbols.len(), facts.terms.len());
        for _ in 0..round % 12 {
            let (symbol, term) = (below(symbols), below(terms));
            match below(8) {
                0 => facts.symbols[symbol].kind = facts.symbols[below(symbols)].kind,
                1 => facts.symbols[symbol].parent = below(symbol + 1) as u32,
                2 => facts.symbols[symbol].values.push(below(terms + 1) as u32),
                3 => facts.symbols[symbol].bases.push(below(terms) as u32),
                4 => facts.terms[term].form = facts.terms[below(terms)].form,
                5 => facts.terms[term].subject = Some(below(term + 1) as u32),
                6 => facts.terms[term].scope = below(symbols + 1) as u32,
                _ => facts.terms[term].name = below(words + 1) as u32,
            }
        }
        accepted += usize::from(check(facts).is_ok());
        let source = MemorySource::new(files);
        let map = Map::new(&source);
        for target in ["run", "Cart"].iter().flat_map(|name| map.find(name).unwrap().all) {
            for query in [Map::callers, Map::callees, Map::implementers, Map::tests] {
                query(&map, &target).unwrap();
            }
        }
    }
    assert!((100..400).contains(&accepted), "{accepted} of the damaged facts passed the check");
}

#[test]
fn a_call_is_not_lost_however_deep_it_lies() {
    let (open, close) = ("[".repeat(3000), "]".repeat(3000));
    assert_callers("tidy", &format!("\n--- a.py\ndef tidy(): ...\n{open}tidy(){close} # maybe"));
    let aliases: String = (1..3000).map(|n| format!("a{n} = a{}\n", n - 1)).collect();
    let class = "class Cart:\n    def tidy(self): ...\na0 = Cart()";
    assert_callers("tidy", &format!("\n--- a.py\n{class}\n{aliases}a2999.tidy() # maybe"));
}
