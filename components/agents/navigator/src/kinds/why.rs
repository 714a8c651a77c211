//! "Why is tax rounded half up?": the code, and the commits behind it.

use inquest_sdk::{Host, Query};

use crate::commits;
use crate::search::Search;

const CHUNKS: u32 = 8;

pub fn gather(search: &mut Search<impl Host>) -> Result<bool, String> {
    let matches =
        search.host.find(&Query { text: search.text.clone(), limit: CHUNKS, ..Query::default() })?;
    search.choose(&matches, "match", "");
    commits::choose(search, &matches)?;
    Ok(true)
}
