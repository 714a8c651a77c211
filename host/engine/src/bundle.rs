//! Writes the folder that a Spin edge reads in place of a host.

use std::fs::{self, File};
use std::io::BufWriter;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use inquest_commits::Deadline;
use inquest_commits::archive::SymbolsByFile;
use inquest_corpus::bundle::{Bundled, CATALOGUE, Catalogue, HISTORY};
use inquest_corpus::{CommitFiles, Readable};
use inquest_history::{Export, Masking, clock};
use inquest_index::{Secrets, mask_secrets, text_as_indexed};

use crate::repositories::OpenRepository;
use crate::threads::cancellable;

const TIME_ALLOWED: Duration = Duration::from_secs(24 * 3600);
/// A bundle has no chunker. So the files of the newest commits are parsed now, up to these limits.
const MOST_COMMITS_PARSED: usize = 200;
const MOST_BYTES_PARSED: usize = 16 << 20;
const MOST_FILES_OF_COMMIT: usize = 30;

/// Replaces the bundle in `folder`, once the new one is whole.
pub async fn write_bundle(
    repositories: Vec<OpenRepository>,
    folder: PathBuf,
    with_history: bool,
) -> Result<Catalogue> {
    cancellable(move |cancellation| {
        let is_free = !folder.exists() || folder.join(CATALOGUE).exists();
        ensure!(is_free, "{} is there and is no bundle; choose another folder with --out", folder.display());
        let parent = folder.parent().unwrap_or(&folder);
        let unfinished = fs::create_dir_all(parent)
            .and_then(|()| tempfile::Builder::new().prefix(".bundle-").tempdir_in(parent));
        let cannot_write =
            || format!("cannot write to {}; choose another folder with --out", parent.display());
        let unfinished = unfinished.with_context(cannot_write)?;
        // Not the temporary folder itself, which only its owner may read.
        let new = unfinished.path().join("new");

        let deadline = Deadline::new(TIME_ALLOWED, &clock(cancellation));
        let mut bundled = Vec::new();
        for (place, opened) in repositories.iter().enumerate() {
            let written = write_repository(opened, &new.join(place.to_string()), with_history, &deadline);
            bundled.push(written.with_context(|| format!("cannot bundle {}", opened.name()))?);
        }
        let catalogue = Catalogue::new(bundled);
        let publish = || {
            fs::write(new.join(CATALOGUE), serde_json::to_vec(&catalogue)?)?;
            // It may be inside the repository, where it should be neither committed nor indexed.
            fs::write(new.join(".gitignore"), "*\n")?;
            if folder.exists() {
                fs::rename(&folder, unfinished.path().join("old"))?;
            }
            fs::rename(&new, &folder)
        };
        publish().with_context(cannot_write)?;
        Ok(catalogue)
    })
    .await
}

fn write_repository(
    opened: &OpenRepository,
    folder: &Path,
    with_history: bool,
    deadline: &Deadline,
) -> Result<Bundled> {
    ensure!(
        opened.secrets() == Secrets::Hide,
        "a bundle is for others to read, so it never keeps secrets; unset INQUEST_KEEP_SECRETS, or `keep_secrets` in config.toml"
    );
    ensure!(!opened.is_stale, "its index is not up to date: {}", opened.notes.join("; "));
    inquest_index::export(&opened.snapshot, folder)?;
    // An edge trusts what it reads, so the checksums are tested now.
    let copy = inquest_index::open_snapshot(folder)?.context("its index was not written")?;

    let export = match with_history {
        true => Export::new(&opened.history, &AsIndexed, deadline),
        false => Err("This bundle was built without its history.".to_owned()),
    };
    if let Ok(export) = &export {
        let symbols = newest_symbols(opened, &export.commits()?, deadline)?;
        export.write(BufWriter::new(File::create(folder.join(HISTORY))?), &symbols)?;
    }
    let mut sizes = std::collections::BTreeMap::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        sizes.insert(entry.file_name().to_string_lossy().into_owned(), entry.metadata()?.len());
    }
    Ok(Bundled {
        name: opened.name().to_owned(),
        id: opened.id(),
        commit: export.as_ref().ok().map(|export| export.head().to_owned()),
        built_at: deadline.clock.seconds_since_1970(),
        summary: copy.summary(),
        ticket_links: opened.ticket_links(),
        without_history: export.err(),
        notes: Vec::from_iter(copy.sparse_checkout_note()),
        sizes,
    })
}

fn newest_symbols(
    opened: &OpenRepository,
    hashes: &[String],
    deadline: &Deadline,
) -> Result<Vec<(String, SymbolsByFile)>> {
    let reader = opened.history(deadline.clone()).map_err(anyhow::Error::msg)?;
    let mut commits = Vec::new();
    let mut bytes = 0;
    for hash in hashes.iter().take(MOST_COMMITS_PARSED) {
        let Ok(files) = reader.source_files_of(hash, &[], MOST_FILES_OF_COMMIT) else { continue };
        bytes += files.iter().flat_map(|file| [&file.old, &file.new]).flatten().map(Vec::len).sum::<usize>();
        commits.push(CommitFiles { hash: hash.clone(), files });
        if bytes > MOST_BYTES_PARSED {
            break;
        }
    }
    let symbols = opened.changed_symbols(&commits)?;
    Ok(commits
        .into_iter()
        .zip(symbols)
        .filter_map(|(commit, symbols)| Some((commit.hash, symbols?)))
        .collect())
}

struct AsIndexed;

impl Masking for AsIndexed {
    fn file(&self, path: &str, bytes: &[u8]) -> Option<String> {
        text_as_indexed(path, bytes, Secrets::Hide).ok().map(|source| source.text)
    }

    fn text(&self, text: &str) -> String {
        mask_secrets(text)
    }
}
