//! Tells what a file is for from the conventions of its ecosystem.

use serde::{Deserialize, Serialize};

use super::origin::{holds_outside_code, is_generated};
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

const TEST_FOLDERS: &str = "test tests testdata test_data testsuite test-suite unittest unittests e2e mocks \
    cypress testfixtures selftests fuzz fuzzing";
const TEST_AT_TOP: &str = "testing spec specs t fixtures integration";
const EXAMPLE_FOLDERS: &str = "example examples sample samples demo demos tutorial tutorials bench benches \
    benchmark benchmarks playground cookbook docs_src";
const DOCS_FOLDERS: &str = "doc docs documentation changelog changelogs";
const DOCS_AT_TOP: &str = "website site guide guides man manual wiki book";
/// Below these, a folder with one of the next names is a feature of the product.
const SOURCE_ROOTS: &str = "src lib app pkg internal";
const ALSO_FEATURES: &str = "sample tutorial doc docs documentation changelog changelogs";
const BUILD_SCRIPTS: &str = "setup.py noxfile.py gemfile rakefile podfile vagrantfile jenkinsfile mix.exs \
    package.swift build.zig build.bazel setup.hs gulpfile.js gruntfile.js gradlew gradlew.bat mvnw mvnw.cmd \
    configure codeowners manifest.in";

pub fn classify(path: &str, language: &str, text: &str) -> Purpose {
    let name = file_name(path).to_ascii_lowercase();
    let code = language::is_programming(language);
    let of_folder = by_folder(folder(path), code, text);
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

fn by_folder(folders: &str, is_code: bool, text: &str) -> Option<Purpose> {
    let folders: Vec<&str> = folders.split('/').collect();
    let is_product_code = is_code && listed(SOURCE_ROOTS, folders[0]);
    for (depth, original) in folders.iter().enumerate() {
        let lower = original.to_ascii_lowercase();
        let name = lower.trim_matches('_');
        let is = |anywhere, at_top| listed(anywhere, name) || (depth == 0 && listed(at_top, name));
        // `Shop.Tests`, `shop-test`, `ShopTests` and `jvmTest` are all projects of tests.
        let suffix = name.rsplit(['.', '-', '_']).next().unwrap_or(name);
        if name.is_empty() || (is_product_code && listed(ALSO_FEATURES, &lower)) {
            continue;
        } else if holds_outside_code(&folders, depth, text) {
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
    fn a_folder_with_an_everyday_name_may_hold_the_projects_own_code() {
        let purpose = |path: &str, text: &str| classify(path, language::detect(path, text), text);
        let own = ["fair/vendor/stalls.py", "app/controllers/vendor/admin/bills.rb", "external/bank.py"];
        for path in own {
            assert_eq!(purpose(path, "pass"), Purpose::Source, "{path}");
            assert_eq!(purpose(path, "# Copyright (c) 2010 Another Author"), Purpose::Generated, "{path}");
        }
        for path in ["pkg/pods/evict.go", "src/docs/share.ts", "app/sample/assay.py"] {
            assert_eq!(purpose(path, "pass"), Purpose::Source, "{path}");
        }
        for path in
            ["pip/_vendor/six.py", "static/vendor/a.js", "api/vendor/a.io/b/c.go", "Pods/A/a.m", "deps/z/z.c"]
        {
            assert_eq!(purpose(path, "pass"), Purpose::Generated, "{path}");
        }
    }

    #[test]
    fn a_file_is_generated_only_if_its_header_says_so_of_the_file_itself() {
        for header in [
            "// Code generated by stringer. DO NOT EDIT.",
            "# Generated by the protocol buffer compiler.  DO NOT EDIT!",
            "/* DO NOT EDIT THIS FILE - it is machine generated */",
            "// WARNING: this file was autogenerated, so do not modify it",
            " * @generated SignedSource<<1>>",
            "// <auto-generated>",
        ] {
            assert_eq!(classify("a.go", "go", header), Purpose::Generated, "{header}");
        }
        for header in [
            "// Invoice numbers are generated in order, so do not edit one.",
            "// Generated passwords do not expire.",
            "// Skips the files that have @generated in them.",
            "    \"// Code generated by us. DO NOT EDIT.\",",
        ] {
            assert_eq!(classify("a.go", "go", header), Purpose::Source, "{header}");
        }
    }
}
