//! What can go wrong with a database. No message holds a password.

#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    #[error(
        "the database URL {0}; write it like postgres://user:password@host:5432/database, with %40 for an \
         `@`, %2F for a `/`, %3F for a `?` and %23 for a `#` in the password"
    )]
    BadUrl(&'static str),
    #[error(
        "cannot open the database {place}: {cause}; check the free space and the permissions there, \
         or, if it is damaged, move it aside to start a new one"
    )]
    Open { place: String, cause: String },
    #[error("the database {place} is down ({cause}); try again when it is back, or check INQUEST_DB_URL")]
    Down { place: String, cause: String },
    #[error("cannot use the database {place}: {cause}; check INQUEST_DB_URL")]
    Refused { place: String, cause: String },
    #[error(
        "cannot connect safely to the database {place}: {cause}; in INQUEST_DB_URL, use the host name that is on \
         its certificate, and name the file of an authority of your own with `sslrootcert=`"
    )]
    Untrusted { place: String, cause: String },
    #[error(
        "the pooler at {place} refuses the start-up parameter {parameter}; in pgbouncer.ini, set \
         `ignore_startup_parameters = {parameter}` and `pool_mode = session`"
    )]
    Pooler { place: String, parameter: String },
    #[error(
        "the database {place} was written by a newer Inquest (format {found}); upgrade, or set {setting} to \
         another"
    )]
    Newer { place: String, found: i64, setting: &'static str },
    /// A row would have repeated what has to be unique.
    #[error("the database holds that already: {0}")]
    Taken(String),
    #[error("the database failed: {0}")]
    Query(String),
    #[error("cannot write to the database: {0}; check the free space and the permissions where it is kept")]
    Disk(String),
    #[error("a trace cannot be read or written: {0}")]
    Body(String),
    #[error("cannot lock {path}: {cause}; check the permissions there")]
    Lock { path: String, cause: String },
}

impl Error {
    /// Whether the database as a whole is out of reach, whatever is asked of it.
    pub fn is_outage(&self) -> bool {
        matches!(
            self,
            Self::Down { .. }
                | Self::Refused { .. }
                | Self::Untrusted { .. }
                | Self::Pooler { .. }
                | Self::Newer { .. }
        )
    }
}

impl From<sqlx::Error> for Error {
    fn from(cause: sqlx::Error) -> Self {
        match cause {
            sqlx::Error::Database(cause) if cause.is_unique_violation() => {
                Self::Taken(cause.message().into())
            }
            sqlx::Error::Database(cause) if cause.code().is_some_and(|code| is_disk_error(&code)) => {
                Self::Disk(cause.message().into())
            }
            // A prepared statement exists already, or no longer: the session was someone else's meanwhile.
            sqlx::Error::Database(cause)
                if cause.code().is_some_and(|code| code == "42P05" || code == "26000") =>
            {
                Self::Query(format!("{}; behind PgBouncer, set `pool_mode = session`", cause.message()))
            }
            cause => Self::Query(reason(&cause)),
        }
    }
}

impl From<serde_json::Error> for Error {
    fn from(cause: serde_json::Error) -> Self {
        Self::Body(cause.to_string())
    }
}

/// PostgreSQL's codes have five characters. SQLite's are numbers, whose low byte is the kind.
fn is_disk_error(code: &str) -> bool {
    const READ_ONLY_IO_OR_FULL: [u16; 3] = [8, 10, 13];
    let is_sqlites = |number: u16| code.len() < 5 && READ_ONLY_IO_OR_FULL.contains(&(number & 0xff));
    code == "53100" || code.parse().is_ok_and(is_sqlites)
}

pub(crate) fn reason(cause: &sqlx::Error) -> String {
    match cause {
        sqlx::Error::Database(cause) => cause.message().to_owned(),
        sqlx::Error::Io(cause) => cause.to_string(),
        cause => cause.to_string(),
    }
}

/// sqlx reports a certificate that rustls refused as a broken connection.
pub(crate) fn is_untrusted_certificate(cause: &sqlx::Error) -> bool {
    matches!(cause, sqlx::Error::Io(cause) if cause.to_string().starts_with("invalid peer certificate"))
}

/// Whether a PostgreSQL is unreachable, full, or starting or stopping.
pub(crate) fn is_transient(cause: &sqlx::Error) -> bool {
    match cause {
        sqlx::Error::Io(_) | sqlx::Error::Protocol(_) => true,
        sqlx::Error::Database(cause) => cause
            .code()
            .is_some_and(|code| ["08", "53300", "57P"].iter().any(|class| code.starts_with(class))),
        _ => false,
    }
}
