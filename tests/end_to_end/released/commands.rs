//! The commands, with their flags and arguments, as `--help` lists them.

use crate::user::User;

pub fn facts() -> Vec<String> {
    let mut facts = Vec::new();
    describe(&User::new(), &[], &mut facts);
    facts
}

fn describe(user: &User, command: &[&str], facts: &mut Vec<String>) {
    let subject = [&["command inquest"], command].concat().join(" ");
    facts.push(subject.clone());
    let help = user.text(&[command, &["-h"]].concat());
    let mut section = "";
    for line in help.lines() {
        if !line.starts_with(' ') {
            section = line;
            continue;
        }
        // An entry starts near the margin, and two spaces lead to its description.
        let is_entry = !line.starts_with("       ");
        let entry = line.trim_start().split("  ").next().unwrap();
        match section {
            _ if !is_entry => {}
            "Commands:" if entry == "help" => {}
            "Commands:" => describe(user, &[command, &[entry]].concat(), facts),
            "Arguments:" => {
                let name = entry.trim_matches(['<', '>', '[', ']', '.']);
                facts.push(format!("{subject} takes {name}"));
                facts.extend(entry.starts_with('<').then(|| format!("{subject} requires {name}")));
            }
            _ => {
                let value = if entry.contains('<') { " VALUE" } else { "" };
                let flags = entry.split([' ', ',']).filter(|word| word.starts_with('-'));
                facts.extend(flags.map(|flag| format!("{subject} takes {flag}{value}")));
            }
        }
    }
}
