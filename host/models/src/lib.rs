//! Provider dialects, budgets and retries, apart from any transport.
