//! Reads the head of a function, and the extent of a call, by their brackets.

/// A head or a call that is longer than this is read only so far.
const MOST_LINES: usize = 40;

#[derive(Clone, PartialEq)]
pub(crate) struct Signature {
    /// Each without white space.
    parameters: Vec<String>,
    /// What stands around them, such as the type that is returned.
    frame: String,
}

/// What is between the first brackets after a name, and where they close.
struct Brackets<'a> {
    before: &'a str,
    parts: Vec<&'a str>,
    after: &'a str,
}

fn brackets<'a>(text: &'a str, name: &str) -> Option<Brackets<'a>> {
    let first_line = text.lines().next()?;
    // Go writes a receiver in brackets before the name.
    let named = first_line.find(&format!("{name}(")).or(first_line.find(name))?;
    let open = named + first_line[named..].find('(')?;
    let mut parts = Vec::new();
    let (mut depth, mut angles, mut start) = (0usize, 0usize, open + 1);
    for (at, c) in text[open..].char_indices().map(|(at, c)| (open + at, c)) {
        match c {
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth -= 1,
            '<' if text[..at].ends_with(char::is_alphanumeric) => angles += 1,
            '>' => angles = angles.saturating_sub(1),
            _ => {}
        }
        if depth == 0 || (c == ',' && depth == 1 && angles == 0) {
            parts.push(&text[start..at]);
            start = at + 1;
        }
        if depth == 0 {
            return Some(Brackets { before: &text[..open], parts, after: &text[start..] });
        }
    }
    None
}

fn from_line(lines: &[&str], line: u32) -> String {
    lines
        .iter()
        .skip((line as usize).saturating_sub(1))
        .take(MOST_LINES)
        .copied()
        .collect::<Vec<_>>()
        .join("\n")
}

/// The last line of a call of `name` that starts on `line`.
pub(crate) fn end_of_call(lines: &[&str], line: u32, name: &str) -> u32 {
    let text = from_line(lines, line);
    brackets(&text, name)
        .map_or(line, |call| line + text[..text.len() - call.after.len()].matches('\n').count() as u32)
}

impl Signature {
    /// Of the function `name`, whose name is on `line`.
    pub fn read(lines: &[&str], line: u32, name: &str) -> Signature {
        let without_comment = |line: &str| {
            line.split(" //").flat_map(|code| code.split(" #")).next().unwrap_or_default().to_owned()
        };
        let text = from_line(lines, line).lines().map(without_comment).collect::<Vec<_>>().join("\n");
        let compact = |text: &str| text.split_whitespace().collect::<String>().replace('\'', "\"");
        let Some(Brackets { before, parts, after }) = brackets(&text, name) else {
            return Signature { parameters: Vec::new(), frame: String::new() };
        };
        let returned = after.split(['\n', '{', '=', ';']).next().unwrap_or_default().trim();
        // Python's `:` may be followed by a body on the same line.
        let returned =
            if before.contains("def ") { returned.split(':').next().unwrap_or_default() } else { returned };
        let parameters = parts.into_iter().map(compact).filter(|part| !part.is_empty()).collect();
        Signature { parameters, frame: compact(before) + &compact(returned) }
    }

    /// Whether a call that suited `earlier` has the arguments that this one needs.
    pub fn takes_calls_of(&self, earlier: &Signature) -> bool {
        let is_optional = |parameter: &String| {
            parameter.starts_with('*')
                || ["=", "?:", "..."].iter().any(|mark| parameter.replace("=>", "").contains(mark))
        };
        // A type may be written where there was none, and a default may change.
        let is_same = |(new, old): (&String, &String)| {
            let bare = |parameter: &str| parameter.split('=').next().unwrap_or_default().to_owned();
            let keeps_default = is_optional(new) || !is_optional(old);
            keeps_default && (bare(new) == bare(old) || bare(new).starts_with(&(bare(old) + ":")))
        };
        let kept = earlier.parameters.len();
        self.parameters.len() >= kept
            && self.parameters.iter().zip(&earlier.parameters).all(is_same)
            && self.parameters[kept..].iter().all(is_optional)
            && (self.frame.starts_with(&earlier.frame) || earlier.frame.is_empty())
    }
}
