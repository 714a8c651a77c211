//! An edge that carries its repositories.

mod built;
mod contents;
mod parity;
mod post_office;
mod routes;
