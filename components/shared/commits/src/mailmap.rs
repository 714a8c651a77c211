//! Reads `.mailmap`, which gives each person one name. Git is not asked, so its settings cannot point elsewhere.

use std::collections::HashMap;

use crate::index::Author;

/// By the lowercased name and address that a commit has. The name is empty where any name will do.
pub struct Mailmap(HashMap<(String, String), Author>);

impl Mailmap {
    pub fn parse(text: &str) -> Mailmap {
        let mut entries = HashMap::<_, Author>::new();
        for line in text.lines().filter(|line| !line.trim_start().starts_with('#')) {
            let Some((proper, rest)) = person(line) else { continue };
            let key = match person(rest) {
                Some((written, _)) => (written.name.to_lowercase(), written.email.to_lowercase()),
                None => (String::new(), proper.email.to_lowercase()),
            };
            // One line may give the name, and another the address.
            let name = entries
                .get(&key)
                .filter(|_| proper.name.is_empty())
                .map_or(proper.name, |it| it.name.clone());
            entries.insert(key, Author { name, email: proper.email });
        }
        Mailmap(entries)
    }

    pub fn proper(&self, author: &Author) -> Author {
        let email = author.email.to_lowercase();
        let entry = [author.name.to_lowercase(), String::new()]
            .into_iter()
            .find_map(|name| self.0.get(&(name, email.clone())));
        match entry {
            Some(entry) if entry.name.is_empty() => {
                Author { name: author.name.clone(), email: entry.email.clone() }
            }
            Some(entry) => entry.clone(),
            None => author.clone(),
        }
    }
}

/// `Name <address>`, and what follows it.
fn person(text: &str) -> Option<(Author, &str)> {
    let (name, rest) = text.split_once('<')?;
    let (email, rest) = rest.split_once('>')?;
    Some((Author { name: name.trim().replace(char::is_control, ""), email: email.to_owned() }, rest))
}

#[test]
fn each_form_of_line_is_read() {
    let mailmap = Mailmap::parse("Ann Lee <ann@a>\n<bo@new> <bo@old>\nCy <cy@a> Intern <shared@a> # 2020\n");
    let proper = |name: &str, email: &str| {
        let Author { name, email } =
            mailmap.proper(&Author { name: name.to_owned(), email: email.to_owned() });
        format!("{name} {email}")
    };
    assert_eq!([proper("al", "ANN@a"), proper("Bo", "bo@old")], ["Ann Lee ann@a", "Bo bo@new"]);
    assert_eq!([proper("intern", "shared@a"), proper("Di", "shared@a")], ["Cy cy@a", "Di shared@a"]);
}
