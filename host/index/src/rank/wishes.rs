//! Hears whether a question asks for tests, docs, examples or settings and not for source.

use crate::Purpose;

/// For each kind of file, the phrases that ask for it and those that only hint at it. A lone "test"
/// or "config" is neither: much source code is about those.
const PHRASES: &[(Purpose, &str, &str)] = &[
    (
        Purpose::Test,
        "tests for|tests of|test for|tested|which tests|which test|what tests|unit test|unit tests|\
         integration test|integration tests|tests that|tests cover|test that|specs for|test class|test case|\
         test cases|测试用例|的测试|のテスト",
        "test function|test method|test suite|test file|test module|测试|テスト",
    ),
    (
        Purpose::Docs,
        "the docs|docs for|docs on|docs about|documented|documentation for|documentation on|readme|changelog|\
         release notes|tutorial|faq|contribute|contributing|i install|to install|getting started|\
         licensed|which license|what license|文档|ドキュメント",
        "docs|documentation|guide|licence|license|installation|how do i|how can i|how to|如何安装|使い方",
    ),
    (
        Purpose::Example,
        "example of|examples of|examples for|an example|sample code|示例|サンプル",
        "examples|demo|benchmark|benchmarks",
    ),
    (
        Purpose::Config,
        "ci|github actions|release workflow|dockerfile|makefile|which dependencies|minimum version|\
         minimum supported|build script",
        "configured|config file|configuration file|settings|docker|what dependencies|dependencies does|\
         which version|what version|versions are|配置文件|設定ファイル",
    ),
    (Purpose::Generated, "vendored", "generated code|third party"),
];

const HINT: f32 = 0.4;

/// From 0 to 1, how much each kind of file is asked for. `words` are those of `text`.
pub fn wishes(text: &str, words: &[&str], wordiness: f32) -> Vec<(Purpose, f32)> {
    let spaced = format!(" {} ", words.join(" ").to_lowercase());
    let said = |phrase: &str| {
        if phrase.is_ascii() { spaced.contains(&format!(" {phrase} ")) } else { text.contains(phrase) }
    };
    // A long question touches on many things that it is not about.
    let focus = 1.0 - 0.4 * wordiness;
    let wish = |&(purpose, asks, hints): &(Purpose, &str, &str)| {
        let level =
            if asks.split('|').any(said) { 1.0 } else { HINT * f32::from(hints.split('|').any(said)) };
        (purpose, level * focus)
    };
    PHRASES.iter().map(wish).collect()
}
