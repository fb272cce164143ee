//! A connection on which SQL can change neither the store nor any other file.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use rusqlite::Connection;
use rusqlite::hooks::{AuthAction, AuthContext, Authorization};
use rusqlite::limits::Limit;

use super::arguments::Arguments;
use super::report::Report;
use super::sink::Sink;
use super::types::Type;
use super::{answer, functions, older_format, statement};
use crate::error::{Error, ErrorKind, Result};
use crate::store;

/// With an argument, any other pragma would set something.
const INSPECTING_PRAGMAS: &[&str] = &[
    "table_info", "table_xinfo", "table_list", "index_info", "index_xinfo", "index_list", "foreign_key_list",
    "foreign_key_check", "integrity_check", "quick_check",
];
/// How many steps SQLite takes between looks at the clock and at Ctrl-C.
const STEPS_BETWEEN_CHECKS: i32 = 20_000;

static IS_INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Stops the running statement. Says whether that was asked for already, and has not helped.
pub fn interrupt() -> bool {
    IS_INTERRUPTED.swap(true, Ordering::Relaxed)
}

pub struct Session {
    db: Connection,
    /// Zero is no limit.
    pub timeout: Option<Duration>,
    gaps: Vec<String>,
}

impl Session {
    pub fn new(mut db: Connection) -> Result<Self> {
        functions::register(&db)?;
        // Even a read-only connection writes files through ATTACH and VACUUM INTO.
        db.set_limit(Limit::SQLITE_LIMIT_ATTACHED, 0)?;
        // A small cache is the faster one: reading a page again costs less than touching fresh memory.
        db.execute_batch("PRAGMA query_only = ON; PRAGMA cache_size = -512")?;
        db.authorizer(Some(authorize))?;
        Ok(Self { db, timeout: None, gaps: Vec::new() })
    }

    /// On a store with nothing in it, for trying whether SQL compiles.
    pub fn empty() -> Result<Self> {
        Self::new(store::open_empty()?)
    }

    pub fn compiles(&self, report: &Report) -> Result<()> {
        report.statements().iter().try_for_each(|sql| statement::prepare(&self.db, sql, &report.origin).map(drop))
    }

    pub fn run(&mut self, report: &Report, arguments: &Arguments, sink: &mut dyn Sink) -> Result<()> {
        self.gaps.clear();
        IS_INTERRUPTED.store(false, Ordering::Relaxed);
        let deadline =
            self.timeout.filter(|timeout| !timeout.is_zero()).and_then(|limit| Instant::now().checked_add(limit));
        let must_stop = move || {
            IS_INTERRUPTED.load(Ordering::Relaxed) || deadline.is_some_and(|deadline| Instant::now() >= deadline)
        };
        self.db.progress_handler(STEPS_BETWEEN_CHECKS, Some(must_stop))?;
        // One transaction, so that every section and notice sees the same state of the store.
        self.execute_unguarded("BEGIN")?;
        let outcome = self.adapt_to_format(report, arguments).and_then(|hidden_columns| {
            answer::give(&self.db, report, arguments.clone(), &hidden_columns, sink, &mut self.gaps)
        });
        self.execute_unguarded("ROLLBACK")?;
        outcome.map_err(|error| match self.timeout {
            Some(timeout) if error.kind == ErrorKind::Interrupted && !IS_INTERRUPTED.load(Ordering::Relaxed) => {
                let timeout = humantime::format_duration(timeout);
                Error::failed(format!("the query was stopped after the --timeout of {timeout}"))
            }
            _ => error,
        })
    }

    /// Lets the report run on a store of an older format, or refuses it. Gives the columns to hide.
    /// The views that this makes go when the transaction is rolled back.
    fn adapt_to_format(&mut self, report: &Report, arguments: &Arguments) -> Result<BTreeSet<String>> {
        let is_current = store::format_of(&self.db)? == store::CURRENT_FORMAT;
        // Format 1 has no symbols to look for in the user's code.
        if !is_current && (report.needs_format_2 || arguments.texts(Type::Code).next().is_some()) {
            return Err(older_format::needs_upgrade(report));
        }
        if is_current || self.compiles(report).is_ok() {
            return Ok(BTreeSet::new());
        }
        let current = Self::empty()?;
        current.compiles(report)?;
        let stand_ins = older_format::stand_ins(&self.db, &current.db, report)?;
        self.execute_unguarded(&format!("PRAGMA query_only = OFF; {} PRAGMA query_only = ON", stand_ins.sql))?;
        Ok(stand_ins.hidden_columns)
    }

    /// The notices of the last run which say that its answer may be incomplete.
    pub fn gaps(&self) -> &[String] {
        &self.gaps
    }

    /// Runs a statement of ours that a user's SQL may not hold.
    fn execute_unguarded(&mut self, sql: &str) -> Result<()> {
        self.db.authorizer(None::<fn(AuthContext) -> Authorization>)?;
        let outcome = self.db.execute_batch(sql);
        self.db.authorizer(Some(authorize))?;
        Ok(outcome?)
    }
}

fn authorize(context: AuthContext) -> Authorization {
    match context.action {
        AuthAction::Attach { .. }
        | AuthAction::Detach { .. }
        | AuthAction::Transaction { .. }
        | AuthAction::Savepoint { .. } => Authorization::Deny,
        AuthAction::Pragma { pragma_name, pragma_value: Some(_) }
            if !INSPECTING_PRAGMAS.iter().any(|name| name.eq_ignore_ascii_case(pragma_name)) =>
        {
            Authorization::Deny
        }
        _ => Authorization::Allow,
    }
}
