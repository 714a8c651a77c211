/* Some grammars compile a string.c for WebAssembly. It is empty because tree-sitter supplies libc. */
