//! Tells code that was generated or copied from elsewhere from the project's own.

use super::text::listed;

const COPIED_FOLDERS: &str = "vendored _vendor third_party third-party thirdparty 3rdparty carthage generated autogen \
    single_include bower_components";
/// Projects also give these names to code of their own, such as that for sellers or for outside services.
const DOUBTFUL_AT_TOP: &str = "vendor deps extern external";
const SERVED_FOLDERS: &str = "static assets public wwwroot";
const GENERATED_NAMES: [&str; 8] =
    [".pb.", "_pb2.", "_pb2_grpc.", ".generated.", "_generated.", ".g.", ".designer.", ".bundle."];
/// All that may come before "generated" in a sentence that is about the file itself.
const ABOUT_THE_FILE: &str = "this the a an it file code source module class header content contents following is was \
    are were has been auto automatically machine mechanically programmatically warning note caution attention \
    important please do not edit modify change by hand manually";
const PROHIBITIONS: [&str; 7] = ["edit", "modify", "change", "alter", "touch", "manually", "hand"];
const HEAD_BYTES: usize = 600;

fn head_of(text: &str) -> String {
    text[..text.floor_char_boundary(HEAD_BYTES)].to_ascii_lowercase()
}

/// Whether the folder at `depth` of a file's `folders` shows that the file, whose text this is, is not written here.
pub(super) fn holds_outside_code(folders: &[&str], depth: usize, text: &str) -> bool {
    let name = folders[depth].to_ascii_lowercase();
    let is_copied = listed(COPIED_FOLDERS, &name) || listed(COPIED_FOLDERS, name.trim_matches('_'));
    if is_copied || folders[depth] == "Pods" || name.ends_with(".egg-info") || (depth == 0 && name == "dist")
    {
        return true;
    }
    if name != "vendor" && !(depth == 0 && listed(DOUBTFUL_AT_TOP, &name)) {
        return false;
    }
    // A package manager gives each package folders of its own, and a file that is copied alone keeps its notice.
    let folders_below = folders.len() - depth - 1;
    let head = head_of(text);
    folders_below > usize::from(depth > 0)
        || folders[..depth].iter().any(|above| listed(SERVED_FOLDERS, above))
        || ["copyright", "license", "licence", "(c)", "©"].iter().any(|notice| head.contains(notice))
}

/// `name` is the file's, in lowercase.
pub(super) fn is_generated(name: &str, text: &str) -> bool {
    let is_minified = text.len() > 2000 && text.len() / text.lines().count().max(1) > 500;
    head_of(text).lines().any(says_generated)
        || is_minified
        || GENERATED_NAMES.iter().any(|mark| name.contains(mark))
}

fn says_generated(line: &str) -> bool {
    let line = line.trim_start();
    let is_string = line.starts_with(['"', '\'', '`']) && !line.starts_with("\"\"\"");
    let Some((before, _)) = line.split_once("generated") else { return false };
    let mut words_before = before.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
    let forbids = |(_, rest): (&str, &str)| PROHIBITIONS.iter().any(|verb| rest.starts_with(verb));
    !is_string
        && !line.starts_with(char::is_alphabetic)
        && words_before.all(|word| listed(ABOUT_THE_FILE, word))
        && (before.ends_with('@')
            || before.ends_with("<auto-")
            || line.split_once("do not ").is_some_and(forbids))
}
