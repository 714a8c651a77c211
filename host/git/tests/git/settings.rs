//! No setting makes git run a program, and the settings that would are found.

use std::fs;

use inquest_git::Remote;

use crate::repo::*;

#[test]
fn a_cloned_repository_cannot_call_up_the_users_filters_or_hooks() {
    let user = Repo::new();
    let program = marking_program(&user, &user.beside("hooks/post-checkout"));
    let config = user.beside("config");
    let hooks = user.beside("hooks");
    let settings = format!("[filter \"mark\"]\nsmudge={program}\n[core]\nhooksPath={}\n", hooks.display());
    fs::write(&config, settings + "[submodule]\nrecurse=true\n").unwrap();
    let test = "settings::a_cloned_repository_cannot_call_up_the_users_filters_or_hooks";
    if in_environment(test, &[("GIT_CONFIG_GLOBAL", config.as_ref())]) {
        let (repo, inner) = (Repo::with_decision("tax.py"), Repo::with_decision("inner.py"));
        repo.git(&["submodule", "add", &inner.url(), "inner"]);
        repo.change(".gitattributes", "* filter=mark", "Ask for a filter");
        Remote::parse(&repo.url())
            .unwrap()
            .sync(&repo.beside("clone"), None, None, &|_| {}, &never_cancelled())
            .unwrap();
        assert_eq!(fs::read_to_string(repo.beside("clone/tax.py")).unwrap(), after());
        assert!(!repo.beside("clone/inner/inner.py").exists());
    }
    assert_nothing_ran(&user);
}

#[test]
fn what_a_plain_git_would_run_is_found_in_settings_hooks_and_submodules() {
    let repo = Repo::with_decision("a.py");
    let found = || inquest_git::program_of_repository(&repo.root, &never_cancelled()).unwrap();
    for (key, value) in
        [("core.fsmonitor", "false"), ("core.hooksPath", ".husky"), ("core.sshCommand", "ssh -4")]
    {
        repo.git(&["config", key, value]);
    }
    marking_program(&repo, &repo.root.join(".husky/pre-commit"));
    assert_eq!(found(), None);

    let program = marking_program(&repo, &repo.beside("mark"));
    for key in ["filter.x.clean", "diff.x.textconv", "gpg.ssh.program", "core.fsmonitor"] {
        repo.git(&["config", key, &program]);
        assert!(found().unwrap().contains(key));
        repo.git(&["config", "--unset", key]);
    }
    repo.git(&["config", "remote.origin.promisor", "true"]);
    assert!(found().unwrap().contains("core.sshcommand"));
    repo.git(&["config", "--unset", "remote.origin.promisor"]);

    repo.git(&["clone", "--quiet", ".", "inner"]);
    repo.git(&["add", "inner"]);
    assert_eq!(found(), None);
    marking_program(&repo, &repo.root.join("inner/.git/hooks/post-index-change"));
    assert!(found().unwrap().ends_with("inner/.git/hooks/post-index-change"));
    marking_program(&repo, &repo.root.join(".husky/post-index-change"));
    assert!(found().unwrap().ends_with(".husky/post-index-change"));
    assert_nothing_ran(&repo);
}

#[test]
fn the_version_is_what_git_prints() {
    assert_eq!(inquest_git::version().unwrap(), Repo::new().git(&["--version"]));
}
