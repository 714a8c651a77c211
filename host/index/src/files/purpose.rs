//! Tells what a file is for from the conventions of its ecosystem.

use serde::{Deserialize, Serialize};

use super::text::listed;
use super::{file_name, folder, language, stem_and_extension};

/// Ordered by how likely a reader is to mean such a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Purpose {
    Source,
    Test,
    /// Benchmarks too.
    Example,
    Docs,
    /// Settings, build files and data.
    Config,
    /// Vendored code too: neither is written here.
    Generated,
}

impl Purpose {
    pub fn as_str(self) -> &'static str {
        match self {
            Purpose::Source => "source",
            Purpose::Test => "test",
            Purpose::Example => "example",
            Purpose::Docs => "docs",
            Purpose::Config => "config",
            Purpose::Generated => "generated",
        }
    }
}

const VENDORED_FOLDERS: &str = "vendor vendored third_party third-party thirdparty 3rdparty pods carthage \
    generated autogen single_include bower_components";
const VENDORED_AT_TOP: &str = "dist deps extern external";
const TEST_FOLDERS: &str = "test tests testdata test_data testsuite test-suite unittest unittests e2e mocks \
    cypress testfixtures selftests fuzz fuzzing";
const TEST_AT_TOP: &str = "testing spec specs t fixtures integration";
const EXAMPLE_FOLDERS: &str = "example examples sample samples demo demos tutorial tutorials bench benches \
    benchmark benchmarks playground cookbook docs_src";
const DOCS_FOLDERS: &str = "doc docs documentation changelog changelogs";
const DOCS_AT_TOP: &str = "website site guide guides man manual wiki book";
const BUILD_SCRIPTS: &str = "setup.py noxfile.py gemfile rakefile podfile vagrantfile jenkinsfile mix.exs \
    package.swift build.zig build.bazel setup.hs gulpfile.js gruntfile.js gradlew gradlew.bat mvnw mvnw.cmd \
    configure codeowners manifest.in";

pub fn classify(path: &str, language: &str, text: &str) -> Purpose {
    let name = file_name(path).to_ascii_lowercase();
    let code = language::is_programming(language);
    let of_folder = by_folder(folder(path));
    if of_folder == Some(Purpose::Generated) || (code && is_generated(&name, text)) {
        Purpose::Generated
    } else if code && of_folder != Some(Purpose::Example) && is_test_name(path) {
        Purpose::Test
    } else if let Some(purpose) = of_folder {
        if purpose == Purpose::Docs && code { Purpose::Example } else { purpose }
    } else if is_settings_name(&name) {
        Purpose::Config
    } else if code {
        Purpose::Source
    } else if language::is_prose(language) {
        Purpose::Docs
    } else {
        Purpose::Config
    }
}

fn by_folder(folders: &str) -> Option<Purpose> {
    for (depth, original) in folders.split('/').enumerate() {
        let lower = original.to_ascii_lowercase();
        let name = lower.trim_matches('_');
        let is = |anywhere, at_top| listed(anywhere, name) || (depth == 0 && listed(at_top, name));
        // `Shop.Tests`, `shop-test`, `ShopTests` and `jvmTest` are all projects of tests.
        let suffix = name.rsplit(['.', '-', '_']).next().unwrap_or(name);
        if name.is_empty() {
            continue;
        } else if is(VENDORED_FOLDERS, VENDORED_AT_TOP) || name.ends_with(".egg-info") {
            return Some(Purpose::Generated);
        } else if is(TEST_FOLDERS, TEST_AT_TOP) || listed("test tests", suffix) || ends_as_test(original) {
            return Some(Purpose::Test);
        } else if listed(EXAMPLE_FOLDERS, name) || listed("examples samples benchmarks", suffix) {
            return Some(Purpose::Example);
        } else if is(DOCS_FOLDERS, DOCS_AT_TOP) || name.ends_with(".docc") {
            return Some(Purpose::Docs);
        } else if listed("java kotlin scala", name) && depth > 0 {
            // What follows is a package name, and `com/example` holds no examples.
            return None;
        }
    }
    None
}

fn ends_as_test(name: &str) -> bool {
    ["Test", "Tests"].iter().any(|suffix| name.strip_suffix(suffix).is_some_and(|rest| !rest.is_empty()))
}

fn is_test_name(path: &str) -> bool {
    let (stem, extension) = stem_and_extension(path);
    let lower = stem.to_ascii_lowercase();
    let suffixes = ["_test", "_tests", "-test", ".test", ".spec", ".test-d", ".cy", "_unittest", "_suite"];
    // Deep in a package, `test.py` is more often a command or an adapter than a test.
    listed("tests conftest", &lower)
        || (lower == "test" && (extension == "rs" || path.matches('/').count() < 2))
        || lower.starts_with("test_")
        || suffixes.iter().any(|suffix| lower.ends_with(suffix))
        || (lower.ends_with("_spec") && listed("rb lua cr sh", extension))
        || listed("bats t", extension)
        || ends_as_test(stem)
}

fn is_settings_name(name: &str) -> bool {
    let (stem, extension) = stem_and_extension(name);
    listed(BUILD_SCRIPTS, name)
        || name.starts_with('.')
        || (name.starts_with("requirements") && extension == "txt")
        || listed("gemspec sbt", extension)
        || stem.ends_with(".gradle")
        || (stem.ends_with(".config") && listed("js mjs cjs ts mts", extension))
}

fn is_generated(name: &str, text: &str) -> bool {
    let marks =
        [".pb.", "_pb2.", "_pb2_grpc.", ".generated.", "_generated.", ".g.", ".designer.", ".bundle."];
    let head = text[..text.floor_char_boundary(600)].to_ascii_lowercase();
    let announced =
        head.lines().filter(|line| !line.trim_start().starts_with(char::is_alphabetic)).any(|line| {
            line.contains("@generated")
                || line.contains("<auto-generated")
                || (line.contains("generated") && line.contains("do not "))
        });
    let minified = text.len() > 2000 && text.len() / text.lines().count().max(1) > 500;
    announced || minified || marks.iter().any(|mark| name.contains(mark))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_conventions_of_each_ecosystem_are_known() {
        let cases = [
            (
                Purpose::Source,
                "src/main/java/com/example/Cart.java lib/shop/testing.py src/Latest.cs cart.go",
            ),
            (
                Purpose::Source,
                "lib/shop/test.rb lib/shop/api_spec.ex include/shop/cart.hpp Sources/Shop/Cart.swift",
            ),
            (
                Purpose::Test,
                "cart_test.go src/test/java/A.java Shop.Tests/Cart.cs spec/cart_spec.rb t/cart.t",
            ),
            (
                Purpose::Test,
                "src/cart.spec.ts src/__tests__/a.js Tests/ShopTests/A.swift a/jvmTest/kotlin/A.kt",
            ),
            (Purpose::Example, "_examples/rest/main.go benches/cart.rs docs/conf.py samples/A.kt"),
            (Purpose::Docs, "README.md docs/index.html CHANGES.rst LICENSE"),
            (Purpose::Config, "Cargo.toml .github/workflows/ci.yml build.gradle.kts vite.config.ts Makefile"),
            (Purpose::Generated, "vendor/a/b.go api/cart.pb.go third_party/z/z.c dist/shop.js"),
        ];
        for (purpose, paths) in cases {
            for path in paths.split(' ') {
                assert_eq!(classify(path, language::detect(path, ""), ""), purpose, "{path}");
            }
        }
    }

    #[test]
    fn a_header_marks_a_file_as_generated() {
        assert_eq!(
            classify("a.go", "go", "// Code generated by stringer. DO NOT EDIT.\n"),
            Purpose::Generated
        );
    }
}
