//! Names a file's language from its name or its first line.

use super::text::listed;
use super::{file_name, stem_and_extension};

/// A notebook's language until it has been read. It then takes the language of its cells.
pub const NOTEBOOK: &str = "notebook";

/// Each language with its extensions, and the other names that shebangs and people give it.
const PROGRAMMING: &[(&str, &str, &str)] = &[
    ("python", "py pyi pyw pyx pxd bzl", "pypy uv"),
    ("rust", "rs", ""),
    ("javascript", "js mjs cjs jsx", "node nodejs bun"),
    ("typescript", "ts mts cts", "deno ts-node"),
    ("tsx", "tsx", ""),
    ("go", "go", "golang"),
    ("java", "java", ""),
    ("c", "c h", ""),
    ("cpp", "cpp cc cxx c++ hpp hh hxx h++ ipp inl tpp cu cuh ino cppm", ""),
    ("csharp", "cs csx", "c#"),
    ("ruby", "rb rake gemspec ru", "jruby"),
    ("php", "php phtml", ""),
    ("bash", "sh bash zsh ksh bats", "dash ash shell"),
    ("kotlin", "kt kts", ""),
    ("swift", "swift", ""),
    ("scala", "scala sc sbt", ""),
    ("lua", "lua", "luajit"),
    ("elixir", "ex exs heex", ""),
    ("erlang", "erl hrl", "escript"),
    ("haskell", "hs lhs hsc", "runghc runhaskell"),
    ("zig", "zig", ""),
    ("dart", "dart", ""),
    ("objc", "m mm", "objective-c"),
    ("perl", "pl pm t", ""),
    ("r", "r", "rscript"),
    ("julia", "jl", ""),
    ("ocaml", "ml mli", ""),
    ("fsharp", "fs fsi fsx", "f#"),
    ("clojure", "clj cljs cljc", ""),
    ("lisp", "lisp el scm rkt", ""),
    ("groovy", "groovy", ""),
    ("nim", "nim", ""),
    ("elm", "elm", ""),
    ("gleam", "gleam", ""),
    ("crystal", "cr", ""),
    ("fortran", "f f90 f95 f03", ""),
    ("assembly", "s asm", ""),
    ("solidity", "sol", ""),
    ("verilog", "v sv svh", ""),
    ("vhdl", "vhd vhdl", ""),
    ("basic", "vb bas", ""),
    ("pascal", "pas", ""),
    ("powershell", "ps1 psm1", "pwsh"),
    ("batch", "bat cmd", ""),
    ("fish", "fish", ""),
    ("awk", "awk", "gawk"),
    ("tcl", "tcl", "tclsh"),
    ("vim", "vim", ""),
    ("nix", "nix", ""),
    ("terraform", "tf hcl", ""),
    ("sql", "sql", ""),
    ("protobuf", "proto", ""),
    ("graphql", "graphql gql", ""),
    ("wit", "wit", ""),
    ("grammar", "y yy l ll g4 pest peg", ""),
    ("shader", "glsl hlsl wgsl metal vert frag", ""),
    ("vue", "vue", ""),
    ("svelte", "svelte", ""),
    ("astro", "astro", ""),
    (NOTEBOOK, "ipynb", ""),
];

const PROSE: &[(&str, &str, &str)] = &[
    ("markdown", "md markdown mdx mkd rmd qmd", ""),
    ("rst", "rst rest", "restructuredtext"),
    ("asciidoc", "adoc asciidoc", ""),
    ("org", "org", ""),
    ("latex", "tex", ""),
    ("man", "1 3 5 7 8 pod rdoc", ""),
    ("text", "txt text", ""),
];

const SETTINGS_AND_DATA: &[(&str, &str, &str)] = &[
    ("toml", "toml", ""),
    ("yaml", "yaml yml", ""),
    ("json", "json jsonc json5 jsonl ndjson geojson", ""),
    ("xml", "xml xsd xsl plist csproj fsproj vbproj vcxproj props targets resx xaml storyboard xib", ""),
    ("ini", "ini cfg conf config properties env cabal mod zon sln pbxproj rockspec podspec", ""),
    ("csv", "csv tsv", ""),
    ("gettext", "po pot", ""),
    ("make", "mk mak am ac m4", "makefile"),
    ("cmake", "cmake", ""),
    ("gradle", "gradle", ""),
    ("dockerfile", "dockerfile", "docker"),
    ("html", "html htm xhtml jinja j2 erb ejs hbs twig cshtml razor tmpl", ""),
    ("css", "css scss sass less", ""),
];

pub fn is_prose(language: &str) -> bool {
    PROSE.iter().any(|(name, ..)| *name == language)
}

pub fn is_programming(language: &str) -> bool {
    PROGRAMMING.iter().any(|(name, ..)| *name == language)
}

fn find(matches: impl Fn(&(&str, &str, &str)) -> bool) -> Option<&'static str> {
    [PROGRAMMING, PROSE, SETTINGS_AND_DATA].into_iter().flatten().find(|row| matches(row)).map(|row| row.0)
}

/// The language that goes by a name or an extension, such as `Python`, `c++` or `rs`.
pub fn named(name: &str) -> Option<&'static str> {
    let name = name.to_ascii_lowercase();
    find(|(language, _, others)| *language == name || others.split_whitespace().any(|other| other == name))
        .or_else(|| by_extension(&name))
}

pub fn by_extension(extension: &str) -> Option<&'static str> {
    let extension = extension.to_ascii_lowercase();
    find(|(_, extensions, _)| listed(extensions, &extension))
}

pub fn detect(path: &str, text: &str) -> &'static str {
    let extension = stem_and_extension(path).1;
    if extension.eq_ignore_ascii_case("h") && looks_like_cpp(text) {
        return "cpp";
    }
    by_name(&file_name(path).to_ascii_lowercase())
        .or_else(|| by_extension(extension))
        .or_else(|| by_shebang(text))
        .unwrap_or("text")
}

fn by_name(name: &str) -> Option<&'static str> {
    Some(match name {
        "makefile" | "gnumakefile" | "makefile.in" | "justfile" | "kbuild" => "make",
        "cmakelists.txt" => "cmake",
        "dockerfile" | "containerfile" => "dockerfile",
        "rakefile" | "gemfile" | "vagrantfile" | "podfile" | "brewfile" | "guardfile" => "ruby",
        "sconstruct" | "sconscript" | "build.bazel" => "python",
        "jenkinsfile" => "groovy",
        "pipfile" => "toml",
        ".bashrc" | ".bash_profile" | ".zshrc" | ".profile" | "pkgbuild" | "bash_completion" => "bash",
        _ if name.starts_with("dockerfile.") && by_extension(stem_and_extension(name).1).is_none() => {
            "dockerfile"
        }
        _ => return None,
    })
}

fn by_shebang(text: &str) -> Option<&'static str> {
    let command = text.lines().next()?.strip_prefix("#!")?;
    let program = command
        .split_whitespace()
        .map(file_name)
        .find(|word| *word != "env" && !word.starts_with('-') && !word.contains('='))?;
    named(program.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.'))
        .filter(|found| *found != NOTEBOOK)
}

/// C and C++ share `.h`, and the grammar of C makes nonsense of a class.
fn looks_like_cpp(text: &str) -> bool {
    let openings = ["namespace ", "template <", "template<", "class ", "public:", "using namespace "];
    text.lines().any(|line| openings.iter().any(|opening| line.trim_start().starts_with(opening)))
}

#[test]
fn a_language_comes_from_the_extension_the_name_or_the_shebang() {
    for (path, text, language) in [
        ("a/OLD.PY", "", "python"),
        ("Makefile", "", "make"),
        ("CMakeLists.txt", "", "cmake"),
        ("Dockerfile.dev", "", "dockerfile"),
        ("bin/run", "#!/usr/bin/env -S python3.12 -u\n", "python"),
        ("bin/run", "#!/bin/sh\n", "bash"),
        ("list.h", "struct list;\n", "c"),
        ("list.h", "namespace a {}\n", "cpp"),
        ("NOTES", "", "text"),
    ] {
        assert_eq!(detect(path, text), language, "{path}");
    }
}
