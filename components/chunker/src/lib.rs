//! Cuts a source file into chunks that follow its definitions.
