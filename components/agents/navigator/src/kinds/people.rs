//! "Who knows the cart best?"

use inquest_sdk::Host;

use crate::search::Search;

pub fn gather(search: &mut Search<impl Host>) -> Result<bool, String> {
    super::why::gather(search)
}
