//! The Spin edge, as `inquest edge build` composes it, in front of a real `inquest serve`.

mod building;
mod deployment;
mod faults;
mod parity;
mod routes;
mod sandbox;
mod spin;
