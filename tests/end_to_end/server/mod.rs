//! `inquest serve`, over HTTP.
