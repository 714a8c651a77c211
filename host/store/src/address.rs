//! Where a database is, and how to say so without its password.

use std::fmt;
use std::path::{Path, PathBuf};

use sqlx::any::AnyConnectOptions;

use crate::Error;

const CERTIFICATES: [&str; 3] = ["sslrootcert", "sslcert", "sslkey"];

/// It is shown without credentials or parameters.
#[derive(Clone)]
pub struct Address {
    pub(crate) options: AnyConnectOptions,
    /// `None` for PostgreSQL.
    pub(crate) file: Option<PathBuf>,
    shown: String,
}

impl Address {
    pub fn sqlite(file: &Path) -> Result<Self, Error> {
        let shown = file.display().to_string();
        let escaped: String =
            file.as_os_str().as_encoded_bytes().iter().map(|byte| format!("%{byte:02X}")).collect();
        match format!("sqlite:{escaped}?mode=rwc").parse() {
            Ok(options) => Ok(Self { options, file: Some(file.to_owned()), shown }),
            Err(cause) => Err(Error::Open { place: shown, cause: cause.to_string() }),
        }
    }

    pub fn postgres(url: &str) -> Result<Self, Error> {
        if !url.starts_with("postgres://") && !url.starts_with("postgresql://") {
            return Err(Error::BadUrl("does not start with postgres://"));
        }
        let options: AnyConnectOptions = url.parse().map_err(|_| Error::BadUrl("is not valid"))?;
        let url = &options.database_url;
        // The start of a password would have been taken for the host, and its end for the database.
        if url.path().contains('@')
            || url.query().is_some_and(|q| q.contains('@'))
            || url.fragment().is_some()
        {
            return Err(Error::BadUrl("has an `@` or a `#` after its host"));
        }
        let port = url.port().map(|port| format!(":{port}")).unwrap_or_default();
        let shown = format!("postgres://{}{port}{}", url.host_str().unwrap_or_default(), url.path());
        Ok(Self { options, file: None, shown })
    }

    pub fn is_postgres(&self) -> bool {
        self.file.is_none()
    }

    /// The parameter whose file is why a connection failed. sqlx does not say which file it could not read.
    pub(crate) fn unreadable_certificate(&self, failure: &sqlx::Error) -> Option<String> {
        let sqlx::Error::Io(failure) = failure else { return None };
        self.options.database_url.query_pairs().find_map(|(name, path)| {
            let cause = CERTIFICATES.contains(&&*name).then(|| std::fs::read(&*path).err())??;
            (cause.kind() == failure.kind()).then(|| format!("the file in `{name}=` cannot be read: {cause}"))
        })
    }
}

impl fmt::Display for Address {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.shown)
    }
}
