//! The rules of each language, tried with the map that resolves their facts.

mod class_based;
mod fixture;
mod go;
mod javascript;
mod labels;
mod malformed;
mod other_languages;
mod python;
mod queries;
mod rust;
