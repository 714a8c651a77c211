/* Some grammars compile a stdio.c for WebAssembly. It is empty because tree-sitter supplies libc. */
