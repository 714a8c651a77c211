//! The features that rank a file, and the weight of each. `search --explain` shows them as signals.

use std::ops::{Index, IndexMut};

/// Declares each feature once: its variant, the name that users see, its weight in points, and what it says.
macro_rules! features {
    ($($feature:ident $name:literal $weight:literal $detail:literal,)*) => {
        #[derive(Clone, Copy, PartialEq, Eq)]
        pub enum Feature { $($feature),* }

        pub const FEATURES: &[FeatureInfo] = &[$(FeatureInfo { name: $name, weight: $weight, detail: $detail }),*];
    };
}

pub struct FeatureInfo {
    pub name: &'static str,
    pub weight: f32,
    pub detail: &'static str,
}

features! {
    Place "named-place" 100.0 "the question names this file, or a line of it",
    Symbol "exact-symbol" 24.0 "it defines the symbol that was asked for",
    Quotation "quotation" 20.0 "the question quotes it",
    RequestedKind "wanted-kind" 4.0 "the question asks for this kind of file",
    Meaning "meaning" 4.0 "its vector is near the question's",
    Chunk "chunk" 7.1 "its best chunk has the question's words",
    MoreChunks "more-chunks" 2.6 "other chunks of the file have them too",
    File "file" 4.4 "the file as a whole has the question's words",
    Topic "topic" 3.6 "the file uses them more than the repository does",
    FileName "file-name" 5.0 "the file's name is made of the question's words",
    Folder "folder" 4.9 "a folder's name has the question's words",
    Defines "defines" 2.5 "it defines a symbol that the question names",
    Called "called" 5.1 "it defines what the best matches use",
    Imported "imported" 2.5 "the best matches import it",
    Test "test" -5.2 "it is a test",
    NotSource "aside" -8.3 "it is prose, an example, settings, declarations, generated or vendored",
}

/// The features before this one are rules with set weights. The tuner fits the rest.
pub const FIRST_FITTED: usize = Feature::Chunk as usize;

/// How strongly a file shows each feature, from 0 to 1.
#[derive(Clone, Copy, Default)]
pub struct Features(pub [f32; FEATURES.len()]);

impl Features {
    pub fn points(&self) -> f32 {
        self.0.iter().zip(FEATURES).map(|(value, feature)| value * feature.weight).sum()
    }

    pub fn points_for(&self, features: &[Feature]) -> f32 {
        features.iter().map(|&feature| self[feature] * FEATURES[feature as usize].weight).sum()
    }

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
