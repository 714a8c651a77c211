//! One suite, run on SQLite and on a real PostgreSQL.

/// Makes two tests of each function that takes a [`database::Database`].
macro_rules! on_both {
    ($($test:ident),* $(,)?) => {$(
        mod $test {
            #[tokio::test]
            async fn sqlite() {
                super::$test(&crate::database::Database::sqlite()).await;
            }

            #[tokio::test]
            async fn postgres() {
                super::$test(&crate::database::Database::postgres().await).await;
            }
        }
    )*};
}

mod database;
mod jobs;
mod opening;
mod repositories;
mod traces;
