//! Finds where a project starts, and how it is built and tested.

use inquest_sdk::Host;
use inquest_sdk::map::Part;

use super::describe::{self, MANIFESTS};
use crate::search::{ALL, Citation, Search, is_of_tests_or_examples, request};
use crate::text::shape;

const MOST_ENTRY_POINTS: usize = 2;
const TOP: u32 = 400;
/// Folders whose programs serve the project's own upkeep.
const CHORES: [&str; 7] = ["xtask", "scripts", "ci", "hack", "fuzz", "docs", "doc"];

/// The commands that build and test the code of one language.
struct Toolchain {
    extensions: &'static [&'static str],
    build: &'static [&'static str],
    test: &'static [&'static str],
}

const TOOLCHAINS: [Toolchain; 9] = [
    Toolchain { extensions: &["py"], build: &["pip install", "uv sync"], test: &["pytest", "tox"] },
    Toolchain {
        extensions: &["js", "jsx", "mjs", "ts", "tsx"],
        build: &["npm install", "npm run build"],
        test: &["npm test", "npm run test", "\"test\":"],
    },
    Toolchain { extensions: &["rs"], build: &["cargo build", "cargo install"], test: &["cargo test"] },
    Toolchain { extensions: &["go"], build: &["go get", "go install", "go build"], test: &["go test"] },
    Toolchain { extensions: &["rb"], build: &["gem install"], test: &["rake test", "bundle exec rake"] },
    Toolchain { extensions: &["php"], build: &["composer require"], test: &["composer test"] },
    Toolchain {
        extensions: &["java", "kt"],
        build: &["mvn install", "./gradlew build"],
        test: &["mvn test", "./gradlew test"],
    },
    Toolchain { extensions: &["cs"], build: &["dotnet build", "dotnet add"], test: &["dotnet test"] },
    Toolchain { extensions: &["c", "cc", "cpp", "h"], build: &["cmake", "./configure"], test: &["ctest"] },
];
/// Projects in any language have these.
const MAKE_TESTS: [&str; 2] = ["make test", "make check"];

pub fn entry_points(search: &Search<impl Host>, entries: &[Part]) -> Result<Vec<Citation>, String> {
    let listings = search.ask_map(&["main", "Main"].map(|name| request("find", "", name.to_owned())))?;
    let mut citations = Vec::new();
    for listing in listings.into_iter().flatten() {
        let is_program = |it: &inquest_sdk::map::Definition| {
            matches!(it.kind.as_str(), "function" | "method")
                && !is_of_tests_or_examples(it)
                // In Rust, a `main` anywhere else is an ordinary function.
                && (!it.path.ends_with(".rs") || it.path.ends_with("main.rs") || it.path.contains("bin/"))
                && !it.path.split('/').any(|part| part == "build.rs" || CHORES.contains(&part))
        };
        citations.extend(
            listing
                .target
                .into_iter()
                .chain(listing.others)
                .filter(is_program)
                .map(|it| Citation::of(&listing.repository, &it, "entry")),
        );
    }
    let manifests =
        Vec::from_iter(entries.iter().map(|part| part.path.as_str()).filter(|path| MANIFESTS.contains(path)));
    for text in describe::tops(search, &manifests, TOP)?.into_iter().flatten() {
        let is_entry = |at: &usize| {
            let line = &text.lines[*at];
            let is_script = *at > 0 && text.lines[at - 1].text == "[project.scripts]";
            is_script
                || line.indent <= 4
                    && shape::assignment(&line.text)
                        .is_some_and(|(name, value)| matches!(name, "main" | "bin") && value.len() > 3)
        };
        let found = (0..text.lines.len()).find(is_entry);
        citations.splice(
            0..0,
            found.map(|at| Citation {
                span: text.span(&(at..at + 1)),
                reason: "entry",
                subject: String::new(),
            }),
        );
    }
    citations.truncate(MOST_ENTRY_POINTS);
    Ok(citations)
}

pub fn commands(search: &Search<impl Host>, entries: &[Part]) -> Result<Vec<Citation>, String> {
    let may_say = |path: &&str| {
        ["readme", "contributing", "makefile", "package.json"]
            .iter()
            .any(|name| path.to_lowercase().starts_with(name))
    };
    let paths = Vec::from_iter(
        entries.iter().filter(|part| !part.is_folder).map(|part| part.path.as_str()).filter(may_say),
    );
    let texts = Vec::from_iter(describe::tops(search, &paths, TOP)?.into_iter().flatten());
    let find = |commands: &[&str], reason| {
        texts.iter().find_map(|text| {
            let is_command = |line: &str| {
                commands
                    .iter()
                    .any(|command| line.trim_start_matches(['$', '>', '@', '`', ' ']).starts_with(command))
            };
            let at = text
                .lines
                .iter()
                .position(|line| is_command(&line.text) && (line.is_example || !text.is_prose))?;
            Some(Citation { span: text.span(&(at..at + 1)), reason, subject: String::new() })
        })
    };
    let Some(toolchain) = main_toolchain(search)? else {
        return Ok(Vec::from_iter(find(&MAKE_TESTS, "run-tests")));
    };
    let testing = [toolchain.test, &MAKE_TESTS].concat();
    Ok([find(toolchain.build, "build"), find(&testing, "run-tests")].into_iter().flatten().collect())
}

/// That of the language with the most files. Another's commands only serve the docs, a linter or the like.
fn main_toolchain(search: &Search<impl Host>) -> Result<Option<&'static Toolchain>, String> {
    let paths = search.host.outline(ALL)?;
    let files = |toolchain: &&Toolchain| {
        let extensions = paths.iter().filter_map(|path| Some(path.rsplit_once('.')?.1));
        extensions.filter(|extension| toolchain.extensions.contains(extension)).count()
    };
    Ok(TOOLCHAINS.iter().max_by_key(files).filter(|toolchain| files(toolchain) > 0))
}
