//! What is measured of each candidate. `search --explain` shows the features in groups, as signals.

use std::ops::{Index, IndexMut};

/// The features that are shown under one name.
pub struct Group {
    pub name: &'static str,
    pub detail: &'static str,
    pub features: &'static [Feature],
}

macro_rules! features {
    ($($name:literal $detail:literal { $($(#[$doc:meta])* $feature:ident,)* })*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Feature { $($($(#[$doc])* $feature,)*)* }

        pub const FEATURES: &[Feature] = &[$($(Feature::$feature,)*)*];
        pub const GROUPS: &[Group] =
            &[$(Group { name: $name, detail: $detail, features: &[$(Feature::$feature),*] }),*];
    };
}

// Each runs from 0 to about 1. An amount of the question's words is their weight, against the most that any
// candidate has. A share is of the candidate's own name or text.
features! {
    "named-place" "the question names this file, or a line of it" {
        /// Only a report's places are weighed. Those of any other question decide.
        Place,
        ReportedPlace,
        /// A dotted name or an import spells the file's path.
        NamedModule,
    }
    "exact-symbol" "it defines the symbol that was asked for" { Symbol, }
    "quotation" "the question quotes it" { Quotation, ReportedQuotation, }
    "wanted-kind" "the question asks for this kind of file" { RequestedKind, HintedKind, }
    "meaning" "its vector is near the question's" { Meaning, }
    "chunk" "it has the question's words" {
        Chunk,
        /// BM25 in which a word is as rare as it is within the file.
        ChunkWithinFile,
        /// Its score against that of its file's best chunk.
        BestOfFile,
        Covered,
        EarlyCovered,
        ChunkByTitle,
        ChunkByCode,
    }
    "name" "its name has the question's words" {
        Name, NameShare, WholeName, NameByTitle,
        /// A part of its name is one that few chunks have.
        RarestInName,
        /// The share of its letters that the question spells, as "file path" does those of `filepath`.
        NameSpelt,
        /// The question's first words, which usually say what it is about, are in its name, owner or doc.
        EarlyInLabels,
        /// Any words are in its name, owner, doc or file's name.
        InLabels,
    }
    "owner" "its class or module has the question's words" { Owner, OwnerShare, NamedOwner, OwnerRelated,
        /// The score of the chunk that heads its class.
        OwnerChunk,
 }
    "doc" "its doc comment has the question's words" { Doc, DocShare, }
    "together" "it has the question's words close together" { BestLine, BestLines, Pairs, Joined, }
    "decides" "it has them where it tests, returns or raises, or in a string" { Decides, InString, }
    "related" "it has words that code often has for the question's" {
        Synonyms, Associations, RelatedName,
    }
    "more-chunks" "other chunks of the file have the question's words too" {
        BestChunk, MoreChunks, Siblings,
    }
    "file" "the file as a whole has the question's words" {
        File, FileCovered, FileNames, FileByTitle, FileByCode,
    }
    "topic" "the file uses them more than the repository does" { Topic, }
    "file-name" "the file's name is made of the question's words" {
        FileName, FileNameShare, FileNameByTitle, FileNameRelated,
        /// It has words that few other files' names have.
        RareFileName,
        RareFileNameByTitle,
        /// It is of several words, and the question has it as it is written.
        WrittenFileName,

    }
    "folder" "a folder's name has the question's words" { Folder, }
    "defines" "it or its file defines a symbol that the question names" {
        Defines, DefinesInTitle, FileDefines,
    }
    "uses" "it uses a symbol that the question names, or a good match" { UsesNamed, Calls, }
    "called" "good matches use it" { Called, FileCalled, }
    "imported" "good matches import its file" { Imported, }
    "tested" "tests that match use it, or are named after its file" { Tested, FileTested, }
    "central" "much of the repository uses it or its file" { Users, Importers, }
    "test" "it is a test" { Test, }
    "aside" "it is prose, an example, settings, declarations, generated or vendored" {
        Docs, Example, Config, Generated, Declarations,
        /// The question is a report, and it is not source.
        AsideInReport,

    }
    "shape" "what sort of definition it is, and how long" {
        Preamble,
/// It holds a file's imports, and defines nothing.
Imports, Type, Function, Constructor, Private, Continuation, Length, FileLength,
        /// The question says "class", or "function" or "method", and it is one.
        AskedType,
        AskedFunction,
    }
    // These are the same for every candidate, and only change how much the others count.
    "question" "what a question of this length starts from" { Wordiness, Report, NamesSymbols, }
}

/// How strongly a candidate shows each feature.
#[derive(Clone, Copy)]
pub struct Features(pub [f32; FEATURES.len()]);

impl Features {
    pub const NONE: Features = Features([0.0; FEATURES.len()]);

    /// Sets a feature to `value`, unless it is higher already.
    pub fn raise(&mut self, feature: Feature, value: f32) {
        self[feature] = self[feature].max(value);
    }
}

impl Index<Feature> for Features {
    type Output = f32;

    fn index(&self, feature: Feature) -> &f32 {
        &self.0[feature as usize]
    }
}

impl IndexMut<Feature> for Features {
    fn index_mut(&mut self, feature: Feature) -> &mut f32 {
        &mut self.0[feature as usize]
    }
}
