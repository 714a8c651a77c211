//! Several hosts on one PostgreSQL.
