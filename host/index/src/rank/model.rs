//! The signals that rank a file, and what each is worth.

use std::ops::{Index, IndexMut};

/// Declares each signal once: its name, its weight in points, and what it says.
macro_rules! cues {
    ($($cue:ident $name:literal $weight:literal $detail:literal,)*) => {
        #[derive(Clone, Copy, PartialEq, Eq)]
        pub enum Cue { $($cue),* }

        pub const CUES: &[Weighted] = &[$(Weighted { name: $name, weight: $weight, detail: $detail }),*];
    };
}

pub struct Weighted {
    pub name: &'static str,
    pub weight: f32,
    pub detail: &'static str,
}

cues! {
    Place "named-place" 100.0 "the question names this file, or a line of it",
    Symbol "exact-symbol" 24.0 "it defines the symbol that was asked for",
    Quotation "quotation" 20.0 "the question quotes it",
    Wanted "wanted-kind" 4.0 "the question asks for this kind of file",
    Meaning "meaning" 4.0 "its vector is near the question's",
    Chunk "chunk" 7.1 "its best chunk has the question's words",
    More "more-chunks" 2.6 "other chunks of the file have them too",
    File "file" 4.4 "the file as a whole has the question's words",
    Topic "topic" 3.6 "the file uses them more than the repository does",
    FileName "file-name" 5.0 "the file's name is made of the question's words",
    Folder "folder" 4.9 "a folder's name has the question's words",
    Defines "defines" 2.5 "it defines a symbol that the question names",
    Called "called" 5.1 "it defines what the best matches use",
    Imported "imported" 2.5 "the best matches import it",
    Test "test" -5.2 "it is a test",
    Aside "aside" -8.3 "it is prose, an example, settings, declarations, generated or vendored",
}

/// The signals before this one are rules with set weights. The tuner fits the rest.
pub const FIRST_FITTED: usize = Cue::Chunk as usize;

/// How strongly a file shows each signal, from 0 to 1.
#[derive(Clone, Copy, Default)]
pub struct Cues(pub [f32; CUES.len()]);

impl Cues {
    pub fn points(&self) -> f32 {
        self.0.iter().zip(CUES).map(|(value, cue)| value * cue.weight).sum()
    }

    pub fn points_for(&self, cues: &[Cue]) -> f32 {
        cues.iter().map(|&cue| self[cue] * CUES[cue as usize].weight).sum()
    }

    pub fn raise(&mut self, cue: Cue, value: f32) {
        self[cue] = self[cue].max(value);
    }
}

impl Index<Cue> for Cues {
    type Output = f32;

    fn index(&self, cue: Cue) -> &f32 {
        &self.0[cue as usize]
    }
}

impl IndexMut<Cue> for Cues {
    fn index_mut(&mut self, cue: Cue) -> &mut f32 {
        &mut self.0[cue as usize]
    }
}
