//! Where a request comes from, which decides what it may name.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Origin {
    /// A command that the user typed. It may name any folder, URL or preset file, and its process ends with it.
    Terminal,
    /// The user's coding agent, over `inquest mcp`. It may name any folder or URL, but no preset file, since
    /// that can name a program, and the agent takes hints from the repository that it reads.
    Agent,
    /// A caller of the server. It may name registered repositories and installed presets, and nothing else.
    Network,
}
