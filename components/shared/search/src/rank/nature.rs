//! The features that say what a chunk is, whatever words it has.

use inquest_question::SearchTerms;

use super::candidates::{Candidate, Candidates};
use super::features::Feature;
use super::requests::request_for;
use crate::files::stem_and_extension;
use crate::snapshot::FileId;
use crate::store::record::Role;
use crate::{Purpose, Snapshot};

const TYPES: [&str; 7] = ["class", "struct", "enum", "interface", "trait", "impl", "type"];
const CONSTRUCTORS: [&str; 6] = ["__init__", "constructor", "new", "initialize", "__construct", "init"];
/// The lengths, in terms, at which `Length` and `FileLength` reach 1.
const LONG_CHUNK: f32 = 1000.0;
const LONG_FILE: f32 = 30_000.0;

pub fn add(candidates: &mut Candidates) {
    let Candidates { snapshot, question, .. } = *candidates;
    let says = |words: &[&str]| question.concepts.iter().any(|it| words.contains(&it.word.as_str()));
    let asks_for_type = f32::from(!question.is_report && says(&TYPES[..5]));
    let asks_for_function = f32::from(!question.is_report && says(&["function", "method"]));
    for found in candidates.chunks.values_mut() {
        add_purpose(snapshot, question, found);
        let (owner, name) = found.owner_and_name();
        let record = &found.record;
        let is_preamble = snapshot.role(found.chunk) == Role::Preamble;
        let is_type = TYPES.contains(&record.kind.as_str());
        let is_function = matches!(record.kind.as_str(), "function" | "method" | "test");
        let is_constructor = CONSTRUCTORS.contains(&name) || name == owner;
        let is_defined_here = record.definitions.iter().any(|it| it.name == name);
        let values = [
            (Feature::Preamble, f32::from(is_preamble)),
            (
                Feature::Imports,
                f32::from(is_preamble && !record.imports.is_empty() && record.definitions.is_empty()),
            ),
            (Feature::Type, f32::from(is_type)),
            (Feature::Function, f32::from(is_function)),
            (Feature::Constructor, f32::from(is_function && is_constructor)),
            (Feature::Private, f32::from(name.starts_with(['_', '#']) && !name.ends_with('_'))),
            (Feature::Continuation, f32::from((is_type || is_function) && !is_defined_here)),
            (Feature::Length, by_magnitude(snapshot.lengths(found.chunk).body, LONG_CHUNK)),
            (Feature::FileLength, by_magnitude(snapshot.files()[found.file].length, LONG_FILE)),
            (Feature::AskedType, asks_for_type * f32::from(is_type)),
            (Feature::AskedFunction, asks_for_function * f32::from(is_function)),
            (Feature::Wordiness, question.wordiness),
            (Feature::Report, f32::from(question.is_report)),
            (Feature::NamesSymbols, f32::from(!question.likely_symbols.is_empty())),
        ];
        values.into_iter().for_each(|(feature, value)| found.features[feature] = value);
    }
}

/// 0 for a hundredth of `long` or less, and 1 for `long`.
fn by_magnitude(length: u32, long: f32) -> f32 {
    (1.0 + (length as f32 / long).log10() / 2.0).clamp(0.0, 1.2)
}

fn add_purpose(snapshot: &Snapshot, question: &SearchTerms, found: &mut Candidate) {
    let purpose = snapshot.purpose(found.chunk);
    let feature = match purpose {
        Purpose::Source => {
            found.features[Feature::Declarations] = only_declares(snapshot, found.file);
            return;
        }
        Purpose::Test => Feature::Test,
        Purpose::Docs => Feature::Docs,
        Purpose::Example => Feature::Example,
        Purpose::Config => Feature::Config,
        Purpose::Generated => Feature::Generated,
    };
    let requested = request_for(question, purpose);
    found.features[feature] = 1.0 - requested;
    found.features[Feature::RequestedKind] = (2.0 * requested - 1.0).max(0.0);
    found.features[Feature::AsideInReport] = f32::from(question.is_report);
    found.features[Feature::HintedKind] = f32::from(requested > 0.0);
}

/// Declarations repeat a source file's names and docs without saying how anything is done.
fn only_declares(snapshot: &Snapshot, file: FileId) -> f32 {
    let path = &snapshot.files()[file].path;
    match stem_and_extension(path) {
        (stem, extension) if extension == "pyi" || stem.ends_with(".d") => 1.0,
        (_, extension @ ("h" | "hpp" | "hh")) => {
            let start = &path[..path.len() - extension.len()];
            let has_source = |source: &&str| snapshot.file_at(&[start, source].concat()).is_some();
            0.4 * f32::from(["c", "cc", "cpp"].iter().any(has_source))
        }
        _ => 0.0,
    }
}
