//! A temporary repository with an index beside it.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use inquest_index::{
    Chunk, Error, Hit, Index, Query, RefreshOptions, Refreshed, Secrets, Snapshot, TrackedFiles,
};
use tempfile::TempDir;

use crate::toy_chunker::ToyChunker;

pub struct Repository {
    pub outside: TempDir,
    pub root: PathBuf,
    pub index: PathBuf,
}

pub fn options() -> RefreshOptions<'static> {
    RefreshOptions {
        chunker: &|| Ok(Box::new(ToyChunker)),
        chunker_id: "toy",
        pack_ids: const { &inquest_index::PackIds::new() },
        retry_failed_files: false,
        progress: &|_, _| {},
        is_cancelled: &|| false,
        tracked: &|_| None,
        wait: Duration::from_secs(120),
    }
}

/// What git says of a whole checkout.
pub fn tracking<'a>(paths: impl IntoIterator<Item = &'a str>) -> TrackedFiles {
    TrackedFiles { checked_out: paths.into_iter().map(str::to_owned).collect(), left_out: Vec::new() }
}

/// As a process does that has just started.
pub fn refresh(root: &Path, index_dir: &Path, options: &RefreshOptions) -> Result<Refreshed, Error> {
    Index::new(root.to_owned(), index_dir.to_owned(), Secrets::Hide).refresh(options)
}

impl Repository {
    pub fn with(files: &[(&str, &str)]) -> Repository {
        let outside = tempfile::tempdir().unwrap();
        let repository =
            Repository { root: outside.path().join("shop"), index: outside.path().join("index"), outside };
        fs::create_dir(&repository.root).unwrap();
        for (path, text) in files {
            repository.write(path, text);
        }
        repository
    }

    pub fn write(&self, path: &str, bytes: impl AsRef<[u8]>) {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    pub fn refresh_as(&self, options: &RefreshOptions) -> Result<Refreshed, Error> {
        refresh(&self.root, &self.index, options)
    }

    pub fn refresh(&self) -> Refreshed {
        self.refresh_as(&options()).unwrap()
    }

    pub fn snapshot(&self) -> Arc<Snapshot> {
        self.refresh().snapshot
    }

    pub fn paths(&self) -> Vec<String> {
        self.snapshot().paths().map(str::to_owned).collect()
    }

    /// Each skipped file as `path: reason`.
    pub fn skipped(&self) -> Vec<String> {
        self.snapshot()
            .summary()
            .skipped
            .iter()
            .map(|file| format!("{}: {}", file.path, file.reason))
            .collect()
    }

    pub fn search(&self, text: &str) -> Vec<Hit> {
        self.snapshot().search(&query(text)).unwrap()
    }

    pub fn best(&self, text: &str) -> Chunk {
        self.search(text).into_iter().next().unwrap_or_else(|| panic!("nothing found for {text}")).chunk
    }

    pub fn segments(&self) -> Vec<PathBuf> {
        let all = fs::read_dir(&self.index).unwrap().map(|entry| entry.unwrap().path());
        all.filter(|path| path.extension().is_some_and(|extension| extension == "segment")).collect()
    }
}

pub fn query(text: &str) -> Query {
    Query { text: text.to_owned(), limit: 10, ..Query::default() }
}

/// `path name`, to compare chunks by.
pub fn label(chunk: &Chunk) -> String {
    format!("{} {}", chunk.path, chunk.name).trim_end().to_owned()
}

/// A small shop, with tests, docs and settings that use the same words as its source.
pub fn shop() -> Repository {
    Repository::with(&[
        (
            "shop/pricing.py",
            r#"from shop.rounding import half_up
from shop.tax_rates import tax_rate, reduced_tax_rate, sales_tax_rate

def total_with_tax(subtotal, region):
    """Adds sales tax to a subtotal."""
    return subtotal + half_up(subtotal * tax_rate(region))

def apply_discount(amount, coupon):
    # 优惠券不能叠加使用
    if coupon.expired:
        raise ValueError(f"this one is not for you any more: {coupon.code}")
    return amount - coupon.amount
"#,
        ),
        ("shop/rounding.py", "def half_up(x):\n    return int(x + 0.5)\n"),
        ("shop/tax_rates.py", "def tax_rate(region):\n    # 消費税の税率を返す\n    return RATES[region]\n"),
        (
            "shop/cart.py",
            r#"from shop.pricing import total_with_tax

class Cart:
    """The things that a customer means to buy."""
    def total(self):
        return total_with_tax(self.subtotal, self.region)
    def clear(self):
        self.items = []
"#,
        ),
        (
            "shop/orders.py",
            r#"from shop.cart import Cart
total = 0

class Order:
    def total(self):
        return self.paid

def place_order(cart):
    return charge(cart.total())
"#,
        ),
        (
            "shop/db.py",
            "def open_conn(cfg):\n    return Conn(cfg) or fail(f\"no {cfg.kind} is at %s now\")\n",
        ),
        ("admin/report.py", "def summarise(rows):\n    return total_with_tax(rows, None)\n"),
        (
            "tests/test_pricing.py",
            r#"from shop.pricing import total_with_tax, apply_discount

def total():
    return 1

def test_discount():
    assert apply_discount(10, coupon) == 9

def test_total_with_tax():
    assert total_with_tax(100, "eu") == 120
"#,
        ),
        (
            "docs/pricing.md",
            "# Pricing\n\nA discount comes from a coupon. `total_with_tax` adds the sales tax.\n",
        ),
        ("README.md", "# Shop\n\nInstall it with pip.\n"),
        (".github/workflows/check.yml", "jobs:\n  lint:\n    run: ruff check\n"),
        ("shop/lint.py", "def check_cart(cart):\n    return lint(cart)\n"),
    ])
}
