//! Compresses a trace for the database. Its JSON repeats each quote in several fields, so it shrinks well.

use inquest_pipeline::trace::Trace;
use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::decompress_to_vec_zlib_with_limit;

use crate::Error;

const LEVEL: u8 = 6;
/// What either database could hold of a trace as text.
const MOST_BYTES: usize = 1 << 30;

pub(crate) fn pack(json: &str) -> Vec<u8> {
    compress_to_vec_zlib(json.as_bytes(), LEVEL)
}

/// A row has one of the two.
pub(crate) fn unpack(body: &str, packed: &[u8]) -> Result<Trace, Error> {
    if packed.is_empty() {
        return Ok(serde_json::from_str(body)?);
    }
    let json = decompress_to_vec_zlib_with_limit(packed, MOST_BYTES);
    Ok(serde_json::from_slice(&json.map_err(|cause| Error::Body(format!("it is damaged ({cause})")))?)?)
}
