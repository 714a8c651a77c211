//! A process with no variables, arguments, input or terminal.

use crate::exports::wasi::cli::terminal_input::TerminalInput;
use crate::exports::wasi::cli::terminal_output::TerminalOutput;
use crate::exports::wasi::cli::{
    environment, exit, stderr, stdin, stdout, terminal_input, terminal_output, terminal_stderr,
    terminal_stdin, terminal_stdout,
};
use crate::exports::wasi::io::streams::{InputStream, OutputStream};
use crate::io::{Closed, Printer};
use crate::{Never, Seal, never};

impl environment::Guest for Seal {
    fn get_environment() -> Vec<(String, String)> {
        Vec::new()
    }

    fn get_arguments() -> Vec<String> {
        Vec::new()
    }

    fn initial_cwd() -> Option<String> {
        None
    }
}

/// These must not return, and a trap is the only other way out.
impl exit::Guest for Seal {
    fn exit(_: Result<(), ()>) {
        std::process::abort()
    }

    fn exit_with_code(_: u8) {
        std::process::abort()
    }
}

impl stdin::Guest for Seal {
    fn get_stdin() -> InputStream {
        InputStream::new(Closed)
    }
}

impl stdout::Guest for Seal {
    fn get_stdout() -> OutputStream {
        OutputStream::new(Printer { is_error: false })
    }
}

impl stderr::Guest for Seal {
    fn get_stderr() -> OutputStream {
        OutputStream::new(Printer { is_error: true })
    }
}

impl terminal_input::Guest for Seal {
    type TerminalInput = Never;
}

impl terminal_output::Guest for Seal {
    type TerminalOutput = Never;
}

never!(terminal_input::GuestTerminalInput {});
never!(terminal_output::GuestTerminalOutput {});

impl terminal_stdin::Guest for Seal {
    fn get_terminal_stdin() -> Option<TerminalInput> {
        None
    }
}

impl terminal_stdout::Guest for Seal {
    fn get_terminal_stdout() -> Option<TerminalOutput> {
        None
    }
}

impl terminal_stderr::Guest for Seal {
    fn get_terminal_stderr() -> Option<TerminalOutput> {
        None
    }
}
