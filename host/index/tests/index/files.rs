//! Files as people really have them: encodings, line ends, notebooks, giants and secrets.

use std::fs::File;

use inquest_contract::chunking::{ChunkerError, Outline, SourceFile};
use inquest_index::{Chunker, Index, RefreshOptions, Secrets};

use crate::repository::{Repository, options};
use crate::toy_chunker::ToyChunker;

#[test]
fn every_encoding_is_decoded_and_searchable() {
    let repository = Repository::with(&[]);
    let utf16 =
        |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<u8>>();
    let legacy = |encoding: &'static encoding_rs::Encoding, text: &str| encoding.encode(text).0.into_owned();
    let (french, chinese) = ("# café crème, déjà payé\n", "# 计算订单的总价格，包括运费和税费\n");
    let (japanese, russian) =
        ("# 在庫の数を確認してから注文を確定する\n", "# проверка остатка товара на складе\n");
    let cases = [
        ("bom.py", "\u{feff}größe = 1\n".into(), "größe = 1\n", "größe"),
        ("le.py", utf16("\u{feff}naïve = 1\n", u16::to_le_bytes), "naïve = 1\n", "naïve"),
        ("be.py", utf16("\u{feff}señal = 1\n", u16::to_be_bytes), "señal = 1\n", "señal"),
        ("latin.py", legacy(encoding_rs::WINDOWS_1252, french), french, "crème"),
        ("gbk.py", legacy(encoding_rs::GBK, chinese), chinese, "运费"),
        ("sjis.py", legacy(encoding_rs::SHIFT_JIS, japanese), japanese, "在庫"),
        ("cp1251.py", legacy(encoding_rs::WINDOWS_1251, russian), russian, "складе"),
        (
            "said.py",
            legacy(encoding_rs::BIG5, "# coding: big5\n# 發票\n"),
            "# coding: big5\n# 發票\n",
            "發票",
        ),
        (
            "stray.py",
            ["# übergrößenträger ".as_bytes(), b"\xff\n"].concat(),
            "# übergrößenträger \u{fffd}\n",
            "übergrößenträger",
        ),
    ];
    cases.iter().for_each(|(path, bytes, ..)| repository.write(path, bytes));
    for (path, _, text, word) in cases {
        assert_eq!(repository.snapshot().text(path).unwrap().unwrap(), text);
        assert_eq!(repository.best(word).path, path);
    }
}

#[test]
fn lines_are_numbered_as_an_editor_shows_them() {
    let repository = Repository::with(&[("mixed.py", "a = 1\r\nb = 2\rc = 3\n\r\ndef last():\r    pass")]);
    let chunk = repository.best("last");
    assert_eq!((chunk.start_line, chunk.end_line, chunk.content.as_str()), (5, 6, "def last():\n    pass"));
}

#[test]
fn wide_characters_survive_every_cut() {
    for padding in ["", "x", "xx", "xxx"] {
        let wide = format!("{padding}{}", "🙂─".repeat(4000));
        let text = format!("def wide():\n    \"\"\"{wide}\"\"\"\n    token = \"{wide}\"\n");
        let repository = Repository::with(&[("wide.py", &text)]);
        let chunk = repository.best(&format!("wide token {wide} \"{wide}\""));
        assert_eq!(chunk.content, text.trim_end());
        assert!(chunk.embedding_text().len() <= 1200);
    }
}

#[test]
fn odd_paths_are_indexed_and_found_by_name() {
    let paths = [
        "my notes/to do.py",
        "a:b.py",
        "it's \"so\".py",
        "-rf.py",
        "données/café.py",
        "OLD.PY",
        "Makefile",
        "bin/deploy",
    ];
    let repository = Repository::with(&paths.map(|path| (path, "#!/usr/bin/env python3\npass\n")));
    for path in paths {
        let chunk = repository.best(path);
        assert_eq!(
            (chunk.path.as_str(), chunk.language.as_str()),
            (path, if path == "Makefile" { "make" } else { "python" })
        );
    }
}

#[test]
fn a_notebook_gives_its_code_at_its_own_lines_and_not_its_output() {
    let notebook = serde_json::to_string_pretty(&serde_json::json!({"cells": [{
        "cell_type": "code",
        "outputs": [{"data": {"image/png": "iVBOR".repeat(400_000), "text/plain": ["printed"]}}],
        "source": ["def plot_sales():\n", "    pass"],
    }]}))
    .unwrap();
    let repository = Repository::with(&[("sales.ipynb", &notebook), ("odd.ipynb", "{}")]);
    let chunk = repository.best("plot_sales");
    assert_eq!(chunk.content, "def plot_sales():\n    pass");
    assert!(notebook.lines().nth(chunk.start_line as usize - 1).unwrap().contains("def plot_sales"));
    assert!(repository.search("printed").is_empty());
    assert!(repository.skipped()[0].starts_with("odd.ipynb: not a valid notebook: missing field `cells`"));
}

#[test]
fn thousands_of_functions_on_one_line_are_searchable() {
    let line: String = (0..5000).map(|n| format!("function step{n}(){{}};")).collect();
    let repository = Repository::with(&[("packed.js", &line), ("nested.js", &"[".repeat(10_000))]);
    let chunk = repository.best("step4999");
    assert_eq!((chunk.path.as_str(), chunk.purpose.as_str()), ("packed.js", "generated"));
    assert_eq!(repository.paths(), ["nested.js", "packed.js"]);
}

#[test]
fn a_file_that_the_chunker_fails_on_falls_back_to_windows() {
    struct Faulty;
    impl Chunker for Faulty {
        fn describe(&mut self, file: &SourceFile) -> Result<(Outline, inquest_map::Facts), ChunkerError> {
            let (mut outline, _) = ToyChunker.describe(file)?;
            match (file.path.as_str(), file.language.as_str()) {
                ("hopeless.py", _) | ("trap.py", "python") => {
                    return Err(ChunkerError::OnFile("trapped".into()));
                }
                ("gap.py", "python") => drop(outline.chunks.remove(0)),
                ("short.py", "python") => drop(outline.chunks.pop()),
                ("long.py", "python") => outline.chunks[1].end_line = u32::MAX,
                _ => {}
            }
            Ok((outline, Default::default()))
        }
    }
    let paths = ["trap.py", "gap.py", "short.py", "long.py", "fine.py", "hopeless.py"];
    let repository = Repository::with(&paths.map(|path| (path, "x = 1\ndef f():\n    pass\n")));
    let snapshot = repository
        .refresh_as(&RefreshOptions { chunker: &|| Ok(Box::new(Faulty)), ..options() })
        .unwrap()
        .snapshot;
    let kinds = paths.map(|path| snapshot.read(path, 3).unwrap().map(|chunk| chunk.kind).unwrap_or_default());
    assert_eq!(kinds, ["window", "window", "window", "window", "function", ""]);
    assert_eq!(repository.skipped(), ["hopeless.py: the chunker failed: trapped"]);

    let retried = repository.refresh_as(&RefreshOptions { retry_failed_files: true, ..options() }).unwrap();
    assert!(retried.snapshot.has_file("hopeless.py"));
}

#[test]
fn what_is_not_worth_reading_is_skipped_with_its_reason() {
    let repository = Repository::with(&[
        ("main.py", "pass\n"),
        ("program", "\x7fELF\0\0"),
        ("logo.PNG", "not read"),
        ("Cargo.lock", "version = 4\n"),
        ("blank.py", "\n"),
        ("app.min.js", "a()"),
        ("model.bin", "version https://git-lfs.github.com/spec/v1\noid sha256:00\n"),
        ("node_modules/left/index.js", "pad()"),
    ]);
    File::create(repository.root.join("server.log")).unwrap().set_len(200 << 20).unwrap();
    assert!(
        std::process::Command::new("mkfifo").arg(repository.root.join("pipe.py")).status().unwrap().success()
    );
    let expected = [
        "Cargo.lock: a lock file",
        "app.min.js: minified, or a source map",
        "blank.py: empty",
        "logo.PNG: binary",
        "model.bin: a Git LFS pointer",
        "node_modules: installed packages or a cache",
        "pipe.py: not a regular file",
        "program: binary",
        "server.log: larger than 1 MB",
    ];
    assert_eq!(repository.skipped(), expected);
    assert_eq!(repository.paths(), ["main.py"]);
}

#[test]
fn secrets_are_left_out_or_masked_unless_the_user_keeps_them() {
    let token = format!("ghp_{}", "a1B2c3".repeat(6));
    let repository = Repository::with(&[
        (".env", "DATABASE=hunter\n"),
        (".env.example", "DATABASE=\n"),
        ("deploy/id_rsa", "hunter"),
        ("deploy/signing", "-----BEGIN OPENSSH PRIVATE KEY-----\nhunter\n"),
        (
            "client.py",
            &format!("def connect():\n    \"\"\"Uses {token}\"\"\"\n    return login(\"{token}\")\n"),
        ),
    ]);
    assert_eq!(
        repository.skipped(),
        [".env", "deploy/id_rsa", "deploy/signing"].map(|path| format!("{path}: holds secrets"))
    );
    let chunk = repository.best("connect");
    assert!(chunk.content.ends_with("login(\"[masked]\")") && chunk.doc == "Uses [masked]", "{chunk:?}");
    assert!(repository.search("hunter").is_empty() && repository.search(&token).is_empty());

    let keeping = Index::new(repository.root.clone(), repository.index.clone(), Secrets::Keep);
    let kept = keeping.refresh(&options()).unwrap().snapshot;
    assert!(kept.mentions(&token).unwrap() && kept.mentions("hunter").unwrap());
    assert!(!repository.snapshot().mentions(&token).unwrap());
}
