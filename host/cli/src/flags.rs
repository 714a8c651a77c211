//! Flags that several commands take.

use clap::Args;
use inquest_engine::Overrides;
use inquest_operations::Scope;

#[derive(Args)]
pub struct Repositories {
    /// A name, a path or a git URL; repeat it for several [default: the current repository]
    #[arg(long = "repo", value_name = "REPO")]
    specs: Vec<String>,
}

impl Repositories {
    pub fn are_named(&self) -> bool {
        !self.specs.is_empty()
    }

    pub fn are_several(&self) -> bool {
        self.specs.len() > 1
    }
}

impl From<Repositories> for Scope {
    fn from(repositories: Repositories) -> Self {
        Self::of(repositories.specs)
    }
}

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Model")]
pub struct ModelFlags {
    /// groq, openai, anthropic, ollama or openai-compatible [env: INQUEST_PROVIDER]
    #[arg(long)]
    provider: Option<String>,
    /// Where the provider is [env: INQUEST_BASE_URL]
    #[arg(long, value_name = "URL")]
    base_url: Option<String>,
    /// The model for every stage [env: INQUEST_MODEL]
    #[arg(long)]
    model: Option<String>,
}

impl From<ModelFlags> for Overrides {
    fn from(ModelFlags { provider, base_url, model }: ModelFlags) -> Self {
        Self { provider, base_url, model }
    }
}
