//! Reads how a model names some lines: `shop/cart.py:10-40`, `shop/cart.py`, `shop/cart.py:total` or `Cart.total`.

use inquest_sdk::{Evidence, Host, Span};

use crate::search::{Search, request};

/// The lines that a name stands for.
pub struct Place {
    pub span: Span,
    /// Whether it is a file, with no lines given.
    pub is_whole_file: bool,
    /// Other definitions that the name could mean.
    pub others: Vec<String>,
}

impl Place {
    pub fn find(search: &Search<impl Host>, name: &str) -> Result<Self, String> {
        let (repository, name) = split_repository(search, name);
        let (file, lines) =
            match name.rsplit_once(':').and_then(|(file, lines)| Some((file, line_range(lines)?))) {
                Some((file, lines)) => (file, Some(lines)),
                None => (name, None),
            };
        if let Some(first) = first_line(search, repository, file)? {
            let (start_line, end_line) = lines.unwrap_or((1, u32::MAX));
            let span = Span { repository: first.repository, path: first.path, start_line, end_line };
            return Ok(Self { span, is_whole_file: lines.is_none(), others: Vec::new() });
        }
        let listing = search.ask_map_once(request("find", repository, name.to_owned()))?.unwrap_or_default();
        let target = listing.target.ok_or_else(|| format!("there is no file or definition `{name}`"))?;
        let others =
            listing.others.iter().take(5).map(|it| format!("{}:{}-{}", it.path, it.line, it.end_line));
        Ok(Self {
            others: others.collect(),
            span: Span {
                repository: listing.repository,
                path: target.path,
                start_line: target.line,
                end_line: target.end_line,
            },
            is_whole_file: false,
        })
    }
}

/// The repository that a name starts with, or an empty one, and the rest of the name.
pub fn split_repository<'a>(search: &Search<impl Host>, name: &'a str) -> (&'a str, &'a str) {
    let name = name.trim();
    let is_repository = |(start, _): &(&str, &str)| search.case.repositories.iter().any(|it| it == start);
    let (repository, rest) = name.split_once(':').filter(is_repository).unwrap_or(("", name));
    (repository, rest.trim_start_matches("./").trim_start_matches('/'))
}

pub fn first_line(
    search: &Search<impl Host>,
    repository: &str,
    path: &str,
) -> Result<Option<Evidence>, String> {
    let span = Span { repository: repository.to_owned(), path: path.to_owned(), start_line: 1, end_line: 1 };
    Ok(search.host.lines(&[span])?.pop().flatten())
}

fn line_range(text: &str) -> Option<(u32, u32)> {
    let (start, end) = text.split_once(['-', '–']).unwrap_or((text, text));
    let start = start.trim().parse::<u32>().ok()?.max(1);
    let end = if end.trim().is_empty() { u32::MAX } else { end.trim().parse().ok()? };
    Some((start, end.max(start)))
}
