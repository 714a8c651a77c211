//! Joins the flags, the environment and the config file into one set of settings.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use etcetera::BaseStrategy;
use inquest_forge::{Account, Forge};
use inquest_index::Secrets;
use inquest_models::{Provider, ProviderSettings, Secret};
use inquest_pipeline::spelling::explain_toml;
use inquest_vectors::{DEFAULT_GRAPH_THRESHOLD, ModelSource, Prefixes};
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};

use super::text_file::read_text;
use super::variables::{parsed, variable};
use super::{graph, storage};

/// What flags set.
#[derive(Default)]
pub struct Overrides {
    pub provider: Option<String>,
    pub base_url: Option<String>,
    pub model: Option<String>,
}

pub struct Settings {
    /// Holds the database, the indexes and the clones.
    pub home: PathBuf,
    /// Holds `config.toml` and the folder `presets`.
    pub config_dir: PathBuf,
    /// Holds what can be made again: compiled components.
    pub cache: PathBuf,
    /// `None` until the user chooses one.
    pub provider: Option<Provider>,
    /// The model for every stage on that provider.
    pub(crate) model: Option<String>,
    pub(crate) providers: BTreeMap<Provider, ProviderSettings>,
    /// `None` when vectors are turned off.
    pub(crate) embeddings: Option<ModelSource>,
    pub(crate) graph_threshold: usize,
    pub secrets: Secrets,
    pub(crate) chunkers: Vec<ChunkerTable>,
    pub graph: inquest_graph::Settings,
    pub(crate) storage: storage::Settings,
    /// One for each forge that the user has set a token for.
    pub(crate) forges: Vec<Account>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct ConfigFile {
    provider: Option<Provider>,
    providers: BTreeMap<Provider, ProviderTable>,
    vectors: VectorsTable,
    keep_secrets: bool,
    chunker: Vec<ChunkerTable>,
    graph: graph::Table,
    storage: storage::Table,
    /// The server reads this table itself.
    #[serde(rename = "server")]
    _server: IgnoredAny,
}

/// One `[[chunker]]` of the config file.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ChunkerTable {
    /// Relative to the config file.
    pub component: PathBuf,
    pub sha256: Option<String>,
    pub files: Vec<String>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct ProviderTable {
    base_url: Option<String>,
    api_key: Option<String>,
    small: Option<String>,
    large: Option<String>,
    context_tokens: Option<u32>,
    timeout_seconds: Option<u64>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct VectorsTable {
    source: Option<String>,
    model: Option<String>,
    api_key: Option<String>,
    query_prefix: Option<String>,
    document_prefix: Option<String>,
    graph_threshold: Option<usize>,
}

impl Settings {
    pub fn load(flags: Overrides) -> Result<Self> {
        let Folders { home, config_dir, cache } = folders()?;
        let config: ConfigFile = read_config(&config_dir)?;
        let provider = match &flags.provider {
            Some(name) => Some(name.parse().map_err(|error| anyhow!("--provider: {error}"))?),
            None => parsed("INQUEST_PROVIDER")?.or(config.provider),
        };
        let mut providers = BTreeMap::new();
        for each in Provider::ALL {
            let mut table = config.providers.get(&each).cloned().unwrap_or_default();
            table.api_key = each.key_variable().and_then(variable).or(table.api_key);
            // These are for the chosen provider alone, so that its key never goes to another.
            if Some(each) == provider {
                table.api_key = variable("INQUEST_API_KEY").or(table.api_key);
                table.base_url = flags.base_url.clone().or(variable("INQUEST_BASE_URL")).or(table.base_url);
                table.context_tokens = parsed("INQUEST_CONTEXT_TOKENS")?.or(table.context_tokens);
                table.timeout_seconds = parsed("INQUEST_TIMEOUT")?.or(table.timeout_seconds);
            }
            providers.insert(each, table.into());
        }
        if provider.is_none() && (flags.base_url.is_some() || flags.model.is_some()) {
            bail!(
                "--base-url and --model need a provider; add --provider, such as --provider openai-compatible"
            );
        }
        let keep_secrets = parsed("INQUEST_KEEP_SECRETS")?.unwrap_or(config.keep_secrets);
        Ok(Self {
            provider,
            model: flags.model.or(variable("INQUEST_MODEL")),
            providers,
            graph_threshold: (parsed("INQUEST_GRAPH_THRESHOLD")?.or(config.vectors.graph_threshold))
                .unwrap_or(DEFAULT_GRAPH_THRESHOLD),
            embeddings: config.vectors.model_source(&config_dir)?,
            secrets: if keep_secrets { Secrets::Keep } else { Secrets::Hide },
            chunkers: config.chunker,
            graph: config.graph.resolve(&config_dir)?,
            storage: config.storage.resolve()?,
            forges: forge_accounts()?,
            home,
            config_dir,
            cache,
        })
    }

    /// The config file, for a front end that has a table of its own there.
    pub fn config_file<T: Default + DeserializeOwned>(&self) -> Result<T> {
        read_config(&self.config_dir)
    }

    /// How long traces are kept. `None` is for good.
    pub fn trace_lifetime(&self) -> Option<Duration> {
        self.storage.keep_traces
    }

    /// The preset of a question that names none.
    pub fn default_preset(&self) -> &'static str {
        inquest_pipeline::Preset::default_name(self.provider.is_some())
    }
}

/// `GITHUB_TOKEN` and the like are not read, since they were set for other programs.
fn forge_accounts() -> Result<Vec<Account>> {
    let account = |forge: Forge| {
        let token = variable(forge.token_variable())?;
        Some(
            Account::new(forge, variable(forge.url_variable()).as_deref(), token).map_err(anyhow::Error::msg),
        )
    };
    Forge::ALL.into_iter().filter_map(account).collect()
}

struct Folders {
    home: PathBuf,
    config_dir: PathBuf,
    cache: PathBuf,
}

fn folders() -> Result<Folders> {
    let folder =
        |name| std::env::var_os(name).filter(|path| !path.is_empty()).map(std::path::absolute).transpose();
    let platform = etcetera::base_strategy::choose_native_strategy().ok();
    let (home, config_dir) = match (folder("INQUEST_HOME")?, &platform) {
        (Some(home), _) => (home.clone(), home),
        (None, Some(platform)) if cfg!(target_os = "macos") => {
            (platform.data_dir().join("inquest"), platform.data_dir().join("inquest"))
        }
        (None, Some(platform)) => {
            (platform.data_dir().join("inquest"), platform.config_dir().join("inquest"))
        }
        (None, None) => bail!("there is no home folder to keep data in; set INQUEST_HOME"),
    };
    let cache = folder("INQUEST_CACHE")?.or(platform.map(|platform| platform.cache_dir().join("inquest")));
    Ok(Folders { cache: cache.unwrap_or(home.clone()), home, config_dir })
}

fn read_config<T: Default + DeserializeOwned>(config_dir: &Path) -> Result<T> {
    let path = &config_dir.join("config.toml");
    if !path.exists() {
        return Ok(T::default());
    }
    let text = read_text(path)?;
    toml::from_str(&text).map_err(|error| {
        let (line, reason) = explain_toml(&text, &error);
        anyhow!("{}, line {line}: {reason}", path.display())
    })
}

impl From<ProviderTable> for ProviderSettings {
    fn from(table: ProviderTable) -> Self {
        let ProviderTable { base_url, api_key, small, large, context_tokens, timeout_seconds } = table;
        let api_key = api_key.map(Secret::new);
        let timeout = timeout_seconds.map(Duration::from_secs);
        Self { base_url, api_key, small, large, context_tokens, timeout }
    }
}

impl VectorsTable {
    fn model_source(self, config_dir: &Path) -> Result<Option<ModelSource>> {
        let from_variable = variable("INQUEST_EMBEDDINGS").map(|source| (source, Path::new(".")));
        let Some((source, base)) = from_variable.or(self.source.map(|source| (source, config_dir))) else {
            return Ok(Some(ModelSource::Hub));
        };
        if source == "off" {
            return Ok(None);
        }
        if !source.starts_with("http://") && !source.starts_with("https://") {
            return Ok(Some(ModelSource::Folder(std::path::absolute(base.join(source))?)));
        }
        let model = variable("INQUEST_EMBEDDINGS_MODEL").or(self.model).context(
            "an embeddings endpoint needs a model; set INQUEST_EMBEDDINGS_MODEL, or `model` under [vectors] in config.toml",
        )?;
        Ok(Some(ModelSource::Endpoint {
            base_url: source,
            model,
            api_key: variable("INQUEST_EMBEDDINGS_KEY").or(self.api_key),
            // A prefix may be empty, and its last space counts.
            prefixes: Prefixes {
                query: std::env::var("INQUEST_EMBEDDINGS_QUERY_PREFIX").ok().or(self.query_prefix),
                document: std::env::var("INQUEST_EMBEDDINGS_DOCUMENT_PREFIX").ok().or(self.document_prefix),
            },
        }))
    }
}
