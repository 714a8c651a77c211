//! Indexes, lists and removes repositories.

use anyhow::Result;
pub use inquest_engine::{Filled, OpenRepository, Status};

use crate::context::{Context, Operation, Permission};

pub struct ListRepositories;

impl Operation for ListRepositories {
    type Output = Vec<Status>;
    const NEEDS: Permission = Permission::Read;

    async fn run(self, context: &Context) -> Result<Vec<Status>> {
        let _slot = context.lookup_slot().await?;
        context.engine.repositories.list().await
    }
}

pub struct ShowRepository {
    pub repository: Option<String>,
}

impl Operation for ShowRepository {
    type Output = Status;
    const NEEDS: Permission = Permission::Read;

    async fn run(self, context: &Context) -> Result<Status> {
        let _slot = context.lookup_slot().await?;
        context.engine.repositories.status(self.repository.as_deref(), context.caller.origin).await
    }
}

/// Deletes its index, its vectors and its clone. Its traces and a folder of the user's stay.
pub struct RemoveRepository {
    pub repository: String,
}

impl Operation for RemoveRepository {
    /// The name that it had.
    type Output = String;
    const NEEDS: Permission = Permission::Change;

    async fn run(self, context: &Context) -> Result<String> {
        Ok(context.engine.repositories.remove(&self.repository, context.caller.origin).await?.name)
    }
}

/// Indexes a repository's text and commits at once. A server queues a job instead.
pub struct Index {
    pub repository: Option<String>,
    pub name: Option<String>,
}

impl Operation for Index {
    type Output = OpenRepository;
    const NEEDS: Permission = Permission::Terminal;

    async fn run(self, context: &Context) -> Result<OpenRepository> {
        context
            .engine
            .repositories
            .index(self.repository.as_deref(), self.name.as_deref(), &context.events)
            .await
    }
}

/// Computes the vectors that a repository lacks. If it is cancelled, those that are done are saved.
pub struct FillVectors(pub OpenRepository);

impl Operation for FillVectors {
    /// `None` if vectors are turned off.
    type Output = Option<Filled>;
    const NEEDS: Permission = Permission::Terminal;

    async fn run(self, context: &Context) -> Result<Option<Filled>> {
        context.engine.repositories.fill_vectors(self.0, &context.events).await
    }
}
