//! The Spin edge, as `inquest edge build` composes it, with a bundle or in front of a real `inquest serve`.

mod building;
mod bundle;
mod deployment;
mod faults;
mod limits;
mod parity;
mod routes;
mod sandbox;
mod spin;
