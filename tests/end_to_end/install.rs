//! What is installed: the archive, completions and man pages.

use crate::shop::{QUESTION, TAX_LINE, shopkeeper};
use crate::user::{User, assert_says, succeeded};

#[test]
fn bash_completes_a_command_and_a_flag() {
    let user = User::new();
    let script = user.write("inquest.bash", user.text(&["completions", "bash"]));
    let complete = |words: &str, last: &str| {
        let call = format!(
            "source {script:?}; COMP_WORDS=(inquest {words} {last}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1)); \
             _inquest inquest {last} ''; echo ${{COMPREPLY[@]}}"
        );
        succeeded(user.program("bash", &["-c", &call]).output().unwrap())
    };
    assert_eq!([complete("", "sea"), complete("ask", "--mark")], ["search\n", "--markdown\n"]);
    assert_says(user.text(&["completions", "zsh"]), "#compdef inquest");
    assert_says(user.text(&["completions", "fish"]), "complete -c inquest");
}

#[test]
fn each_command_has_a_man_page() {
    let user = User::new();
    user.text(&["man", "--out", "man1"]);
    assert_says(user.text(&["man"]), "inquest\\-ask(1)");
    assert_says(std::fs::read_to_string(user.path("man1/inquest-edge-build.1")).unwrap(), "\\-\\-preset");
}

#[test]
fn the_release_archive_holds_a_binary_that_answers_outside_the_checkout() {
    let user = shopkeeper();
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/deploy/archive");
    let run =
        |program: &str, arguments: &[&str]| succeeded(user.program(program, arguments).output().unwrap());
    // Compression takes long, and is not what is tested.
    let made = user.program(script, &["../out", env!("CARGO_BIN_EXE_inquest")]).env("GZIP", "-1").output();
    user.write("prefix/.keep", "");
    let archive = succeeded(made.unwrap());
    run(&script.replace("deploy/archive", "deploy/try-archive"), &[archive.trim()]);
    run("tar", &["-xzf", archive.trim(), "--strip-components=1", "-C", "../prefix"]);
    assert_says(run(user.path("prefix/bin/inquest").to_str().unwrap(), &["ask", QUESTION]), TAX_LINE);
    for file in ["man/man1/inquest.1", "zsh/site-functions/_inquest", "doc/inquest/LICENSE"] {
        assert!(user.path("prefix/share").join(file).metadata().unwrap().len() > 0);
    }
}
