//! The features of the chunks that define, belong to or use what a question names.

use inquest_question::Part;

use super::candidates::Candidates;
use super::features::Feature;
use crate::files::folded;
use crate::imports::module_path;
use crate::symbols::{Defined, OwnerMatch};
use crate::{Error, Purpose, Snapshot};

const MOST_DEFINITIONS_READ: usize = 24;
/// Of a symbol that is one among other things in the question.
const MOST_DEFINITIONS_TAKEN: usize = 3;
/// What a symbol counts for when only the body of a report has it.
const IN_A_BODY: f32 = 0.6;

pub fn add(candidates: &mut Candidates) -> Result<(), Error> {
    let Candidates { snapshot, question, .. } = *candidates;
    let title = question.parts.iter().find(|(part, _)| *part == Part::Title).map_or("", |(_, line)| line);
    for symbol in &question.likely_symbols {
        add_module(candidates, symbol)?;
        let in_title = title.contains(symbol.as_str());
        let prominence = if in_title || !question.is_report { 1.0 } else { IN_A_BODY };
        let definitions = snapshot.defined(symbol, MOST_DEFINITIONS_READ)?;
        let mut files = Vec::new();
        for (place, definition) in definitions.iter().enumerate() {
            let certainty = certainty(definition);
            if question.is_about_one_symbol {
                // The only definition is what was asked for even if it is a constant.
                let certainty = if definition.same_case && definitions.len() == 1 { 1.0 } else { certainty };
                let value = certainty * if place == 0 { 1.0 } else { 0.9 };
                candidates.raise(definition.chunk, Feature::Symbol, value)?;
            }
            if place >= MOST_DEFINITIONS_TAKEN && !candidates.chunks.contains_key(&definition.chunk) {
                continue;
            }
            let rivals = count_rivals(snapshot, definition, &definitions);
            let value = prominence * certainty / (1.0 + rivals as f32).sqrt();
            candidates.raise(definition.chunk, Feature::Defines, value)?;
            candidates.raise(definition.chunk, Feature::DefinesInTitle, value * f32::from(in_title))?;
            let file = snapshot.file_of(definition.chunk);
            if !files.contains(&file) {
                files.push(file);
                candidates.of_files.push((file, Feature::FileDefines, 0.7 * value));
            }
        }
    }
    Ok(())
}

/// `shop.tax.rates` names `shop/tax/rates.py`, and so does `shop.tax.rates.reduced`.
fn add_module(candidates: &mut Candidates, symbol: &str) -> Result<(), Error> {
    let snapshot = candidates.snapshot;
    let parts: Vec<String> = symbol.split(['.', ':']).filter(|part| !part.is_empty()).map(folded).collect();
    for end in (2..=parts.len()).rev().take(3) {
        let is_named = |file: &usize| {
            let parent = module_path(&snapshot.files()[*file]).nth(1);
            parent.is_some_and(|parent| folded(parent) == parts[end - 2])
        };
        if let Some(file) = snapshot.modules().named(&parts[end - 1]).iter().copied().find(is_named) {
            candidates.of_files.push((file, Feature::NamedModule, 1.0));
            return candidates.add_best_of(file, 1);
        }
    }
    Ok(())
}

pub fn add_members_and_users(candidates: &mut Candidates) {
    let symbols = &candidates.question.likely_symbols;
    let names: Vec<&str> = symbols.iter().flat_map(|symbol| symbol.split(['.', ':'])).collect();
    let names: Vec<&str> = names.into_iter().filter(|name| name.len() > 2).collect();
    for found in candidates.chunks.values_mut() {
        let is_member = found.owner_and_name().0.split('.').any(|owner| names.contains(&owner));
        let uses = |name: &&&str| found.record.references.split(' ').any(|used| used == **name);
        let used = names.iter().filter(uses).count() as f32;
        found.features[Feature::NamedOwner] = f32::from(is_member);
        found.features[Feature::UsesNamed] = used / (1.0 + used);
    }
}

/// From 0 to 1: how surely a definition is the one that was meant. Each way in which it does not fit halves that.
fn certainty(definition: &Defined) -> f32 {
    let fits = [definition.owner != OwnerMatch::Other, definition.same_case, definition.substantial];
    fits.iter().map(|fits| if *fits { 1.0 } else { 0.5 }).product()
}

/// How many definitions in other files are at least as likely to be meant.
fn count_rivals(snapshot: &Snapshot, definition: &Defined, all: &[Defined]) -> usize {
    let purpose: Purpose = snapshot.purpose(definition.chunk);
    let is_rival = |other: &&Defined| {
        snapshot.file_of(other.chunk) != snapshot.file_of(definition.chunk)
            && other.substantial >= definition.substantial
            && snapshot.purpose(other.chunk) <= purpose
    };
    all.iter().filter(is_rival).count()
}
