//! The `history` capability.

use serde::de::DeserializeOwned;

use super::gate::{CallResult, Gate};
use super::{Capability, Lookup};
use crate::broker::Broker;
use crate::history::{Authorship, Change, ChangeList, Event, Extent, Finding, Patch, Story};
use crate::types::{Commit, Evidence, Provenance};

impl Gate {
    pub async fn history_explain(
        &mut self,
        text: String,
        ids: Vec<String>,
        limit: u32,
    ) -> CallResult<Provenance> {
        let limit = Broker::capped_limit(limit);
        let found = self.about_evidence(&ids, |evidence| Lookup::Explain { text, evidence, limit }).await?;
        Ok(found.map(|found| self.broker.show_commits(found)))
    }

    pub async fn history_trace(
        &mut self,
        text: String,
        ids: Vec<String>,
        event: Event,
        limit: u32,
    ) -> CallResult<Story> {
        let limit = Broker::capped_limit(limit);
        let found =
            self.about_evidence(&ids, |evidence| Lookup::Trace { text, evidence, event, limit }).await?;
        Ok(found.and_then(|mut story: Story| {
            story.discussions = self.broker.show_evidence(story.discussions);
            self.show_changes(story.changes.iter_mut().chain(&mut story.merge))?;
            for version in &mut story.timeline {
                self.show_commit(&mut version.commit);
                if self.broker.is_names_only() {
                    version.text.clear();
                }
            }
            Ok(story)
        }))
    }

    pub async fn history_changes(
        &mut self,
        extent: Extent,
        text: String,
        ids: Vec<String>,
        paths: Vec<String>,
        limit: u32,
    ) -> CallResult<ChangeList> {
        let limit = Broker::capped_limit(limit);
        let found = self
            .about_evidence(&ids, |evidence| Lookup::Changes { extent, text, evidence, paths, limit })
            .await?;
        Ok(found.and_then(|mut list: ChangeList| {
            list.discussions = self.broker.show_evidence(list.discussions);
            self.show_changes(list.principal.iter_mut().chain(&mut list.changes))?;
            Ok(list)
        }))
    }

    pub async fn history_people(
        &mut self,
        ids: Vec<String>,
        paths: Vec<String>,
        limit: u32,
    ) -> CallResult<Authorship> {
        let limit = Broker::capped_limit(limit);
        let found = self.about_evidence(&ids, |evidence| Lookup::People { evidence, paths, limit }).await?;
        Ok(found.map(|mut authorship: Authorship| {
            authorship.ranked.iter_mut().for_each(|person| self.show_commit(&mut person.latest));
            authorship.owners = self.broker.show_paths(authorship.owners);
            authorship
        }))
    }

    pub async fn history_diff(
        &mut self,
        revisions: String,
        paths: Vec<String>,
        limit: u32,
    ) -> CallResult<Patch> {
        self.broker.admit(Capability::History)?;
        let limit = Broker::capped_limit(limit);
        let found = self.look_up::<Patch>(Lookup::Diff { revisions, paths, limit }).await;
        Ok(found.map(|found| Patch { diffs: self.broker.show_evidence(found.diffs), ..found }))
    }

    pub async fn history_review(&mut self) -> CallResult<Vec<Finding>> {
        self.broker.admit(Capability::History)?;
        if self.broker.is_names_only() {
            return Ok(Err("a review quotes source, which a names-only stage may not see".to_owned()));
        }
        Ok(self.look_up(Lookup::Review).await.map(|mut findings: Vec<Finding>| {
            findings
                .iter_mut()
                .filter_map(|it| it.commit.as_mut())
                .for_each(|commit| self.show_commit(commit));
            findings
        }))
    }

    async fn about_evidence<T: DeserializeOwned>(
        &mut self,
        ids: &[String],
        lookup: impl FnOnce(Vec<Evidence>) -> Lookup,
    ) -> CallResult<T> {
        self.broker.admit(Capability::History)?;
        Ok(match self.broker.evidence_by_ids(ids) {
            Ok(evidence) => self.look_up(lookup(evidence)).await,
            Err(forged) => Err(forged),
        })
    }

    /// Enters a commit in the ledger, and leaves it as this stage may see it.
    fn show_commit(&mut self, commit: &mut Commit) {
        let found = Provenance { commits: vec![std::mem::take(commit)], gaps: Vec::new() };
        *commit = self.broker.show_commits(found).commits.remove(0);
    }

    fn show_changes<'a>(&mut self, changes: impl Iterator<Item = &'a mut Change>) -> Result<(), String> {
        for change in changes {
            self.show_commit(&mut change.commit);
            change.symbols = self.broker.show_paths(std::mem::take(&mut change.symbols));
            change.tickets = self.broker.show_names(serde_json::json!(change.tickets))?;
        }
        Ok(())
    }
}
