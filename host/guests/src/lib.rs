//! Builds the built-in components from source and embeds them.
