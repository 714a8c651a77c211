//! `inquest ask`.

use anyhow::Result;
use inquest_engine::Question;

use crate::arguments::Ask;
use crate::progress::Progress;
use crate::{render, terminal};

pub async fn run(arguments: Ask) -> Result<()> {
    let text = super::question(&arguments.words).await?;
    let engine = super::engine(arguments.model).await?;
    let preset = engine.load_preset(&engine.find_preset(arguments.preset.as_deref())?).await?;
    let waits_for_model = preset.preset.uses_model();
    if engine.settings().provider.is_none()
        && std::env::var_os("INQUEST_BASE_URL").is_some()
        && arguments.preset.is_none()
    {
        super::warn("INQUEST_BASE_URL is set and INQUEST_PROVIDER is not, so no model is used");
    }
    let progress = Progress::new(waits_for_model);
    let corpus = engine.corpus(&arguments.repositories.specs, &progress.events()).await?;
    progress.clear();
    let session =
        if arguments.follow_up { Some(engine.last_session(&corpus).await?) } else { arguments.session };
    let question = Question { text: &text, corpus: &corpus, preset: &preset, session_id: session.as_deref() };
    let reply = engine.ask(&question, &progress.events()).await?.reply;
    drop(progress);

    if arguments.json {
        return terminal::print_json(&reply);
    }
    if waits_for_model {
        terminal::tell("");
    }
    if arguments.markdown {
        let links = corpus
            .repositories()
            .filter_map(|opened| Some((opened.repository.name.clone(), opened.permalinks()?)));
        return terminal::print(&render::markdown::answer(&reply, &links.collect()));
    }
    terminal::print(&render::answer::answer(&reply))
}
