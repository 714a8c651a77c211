//! The signals that rank a file, and what each is worth.

/// Declares each signal once: its name, its weight for a short and for a long question, and what it says.
macro_rules! cues {
    ($($cue:ident $name:literal $short:literal $long:literal $detail:literal,)*) => {
        #[derive(Clone, Copy, PartialEq, Eq)]
        pub enum Cue { $($cue),* }

        pub const CUES: &[Weighted] = &[$(Weighted { name: $name, short: $short, long: $long, detail: $detail }),*];
    };
}

pub struct Weighted {
    pub name: &'static str,
    pub short: f32,
    pub long: f32,
    pub detail: &'static str,
}

cues! {
    Place "named-place" 30.0 30.0 "the question names this file, or a line of it",
    Symbol "exact-symbol" 12.0 12.0 "it defines the symbol that was asked for",
    Quotation "quotation" 8.0 8.0 "the question quotes it",
    Wanted "wanted-kind" 3.0 0.5 "the question asks for this kind of file",
    Meaning "meaning" 3.0 3.0 "its vector is near the question's",
    Chunk "chunk" 4.0 4.0 "its best chunk has the question's words",
    More "more-chunks" 1.0 1.0 "so have other chunks of the file",
    File "file" 3.0 3.0 "the file as a whole has the question's words",
    Covered "covered" 0.0 0.0 "x",
    FileCovered "file-covered" 0.0 0.0 "x",
    Name "name" 1.0 1.0 "a definition is named in the question's words",
    NameMass "name-mass" 0.0 0.0 "x",
    Names "names" 0.0 0.0 "x",
    Doc "doc" 0.0 0.0 "a doc comment has the question's words",
    Stem "file-name" 1.5 1.5 "the file's name has the question's words",
    StemShare "stem-share" 0.0 0.0 "x",
    Folder "folder" 0.5 0.5 "a folder's name has the question's words",
    Defines "defines" 2.0 2.0 "it defines a symbol that the question names",
    Uses "uses" 0.0 0.0 "it uses a symbol that the question names",
    Pairs "pairs" 0.5 0.5 "words that are neighbours in the question are neighbours in it",
    Window "window" 0.0 0.0 "x",
    Called "called" 0.5 0.5 "it defines what the best matches use",
    CalledNamed "called-named" 0.0 0.0 "x",
    Caller "caller" 0.0 0.0 "it uses what the best matches define",
    Imported "imported" 0.0 0.0 "the best matches import it",
    Importer "importer" 0.0 0.0 "it imports the best matches",
    Popular "popular" 0.0 0.0 "many files import it",
    Sibling "sibling" 0.0 0.0 "x",
    Twin "twin" 0.0 0.0 "x",
    Size "size" 0.0 0.0 "x",
    Depth "depth" 0.0 0.0 "x",
    Test "test" -3.0 -2.0 "it is a test",
    Docs "docs" -4.0 -3.0 "it is documentation",
    Aside "aside" -4.0 -4.0 "it is an example, configuration, generated or vendored",
}

/// The signals before this one are rules with set weights. The tuner fits the rest.
pub const FIRST_FITTED: usize = Cue::Chunk as usize;

/// How strongly a file shows each signal, mostly from 0 to 1.
#[derive(Clone, Copy)]
pub struct Cues(pub [f32; CUES.len()]);

impl Weighted {
    pub fn weight(&self, wordiness: f32) -> f32 {
        self.short + (self.long - self.short) * wordiness
    }
}

impl Cues {
    pub const NONE: Cues = Cues([0.0; CUES.len()]);

    pub fn score(&self, wordiness: f32) -> f32 {
        self.0.iter().zip(CUES).map(|(value, cue)| value * cue.weight(wordiness)).sum()
    }

    pub fn raise(&mut self, cue: Cue, value: f32) {
        self[cue] = self[cue].max(value);
    }
}

impl std::ops::Index<Cue> for Cues {
    type Output = f32;

    fn index(&self, cue: Cue) -> &f32 {
        &self.0[cue as usize]
    }
}

impl std::ops::IndexMut<Cue> for Cues {
    fn index_mut(&mut self, cue: Cue) -> &mut f32 {
        &mut self.0[cue as usize]
    }
}
