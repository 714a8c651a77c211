//! Recognises a question that asks for tests, docs, examples or settings rather than for source.

/// A kind of file, other than source, that a question can ask for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    Test,
    Docs,
    Example,
    Config,
    Generated,
}

/// The phrases for one kind of file, with `|` between them.
struct Phrases {
    kind: FileKind,
    asking: &'static str,
    hinting: &'static str,
}

/// A lone "test" or "config" is in neither list: much source code is about those.
const PHRASES: &[Phrases] = &[
    Phrases {
        kind: FileKind::Test,
        asking: "tests for|tests of|test for|tested|which tests|which test|what tests|unit test|unit tests|\
         integration test|integration tests|tests that|tests cover|test that|specs for|test class|test case|\
         test cases|测试用例|的测试|のテスト",
        hinting: "test function|test method|test suite|test file|test module|测试|テスト",
    },
    Phrases {
        kind: FileKind::Docs,
        asking: "the docs|docs for|docs on|docs about|documented|documentation for|documentation on|readme|changelog|\
         release notes|tutorial|faq|contribute|contributing|i install|to install|getting started|\
         licensed|which license|what license|文档|ドキュメント",
        hinting: "docs|documentation|guide|licence|license|installation|how do i|how can i|how to|如何安装|使い方",
    },
    Phrases {
        kind: FileKind::Example,
        asking: "example of|examples of|examples for|an example|sample code|示例|サンプル",
        hinting: "examples|demo|benchmark|benchmarks",
    },
    Phrases {
        kind: FileKind::Config,
        asking: "ci|github actions|release workflow|dockerfile|makefile|which dependencies|minimum version|\
         minimum supported|build script",
        hinting: "configured|config file|configuration file|settings|docker|what dependencies|dependencies does|\
         which version|what version|versions are|配置文件|設定ファイル",
    },
    Phrases { kind: FileKind::Generated, asking: "vendored", hinting: "generated code|third party" },
];

/// How strong a hint is, where asking outright is 1.
const HINT: f32 = 0.4;

/// From 0 to 1, how strongly each kind of file is asked for. `words` are those of `text`.
pub fn requested(text: &str, words: &[&str], wordiness: f32) -> Vec<(FileKind, f32)> {
    let spaced = format!(" {} ", words.join(" ").to_lowercase());
    let is_said = |phrase: &str| {
        if phrase.is_ascii() { spaced.contains(&format!(" {phrase} ")) } else { text.contains(phrase) }
    };
    // A long question touches on many things that it is not about.
    let focus = 1.0 - 0.4 * wordiness;
    let mut requested = Vec::new();
    for Phrases { kind, asking, hinting } in PHRASES {
        if asking.split('|').any(is_said) {
            requested.push((*kind, focus));
        } else if hinting.split('|').any(is_said) {
            requested.push((*kind, HINT * focus));
        }
    }
    requested
}
