//! A connection on which SQL can change neither the store nor any other file.

use std::collections::BTreeSet;
use std::sync::mpsc;
use std::time::Duration;
use std::{panic, thread};

use rusqlite::Connection;
use rusqlite::hooks::{AuthAction, AuthContext, Authorization};
use rusqlite::limits::Limit;

use super::arguments::Arguments;
use super::brake::Brake;
use super::report::Report;
use super::sink::Sink;
use super::spool::{Inlet, spool};
use super::types::Type;
use super::{answer, functions, math, older_format, statement};
use crate::error::Result;
use crate::store;

/// With an argument, any other pragma would set something.
const INSPECTING_PRAGMAS: &[&str] = &[
    "table_info", "table_xinfo", "table_list", "index_info", "index_xinfo", "index_list", "foreign_key_list",
    "foreign_key_check", "integrity_check", "quick_check",
];
/// As much as a main thread has, since SQLite compiles nested SQL by recursion.
const STACK_BYTES: usize = 8 << 20;

pub struct Session {
    db: Connection,
    /// Zero is no limit.
    pub timeout: Option<Duration>,
    gaps: Vec<String>,
}

impl Session {
    pub fn new(mut db: Connection) -> Result<Self> {
        functions::register(&db)?;
        math::register(&db)?;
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

    /// The store is read on another thread, so that it is free again as soon as possible, however slow `sink` is.
    pub fn run(&mut self, report: &Report, arguments: &Arguments, sink: &mut dyn Sink) -> Result<()> {
        let timeout = self.timeout.filter(|timeout| !timeout.is_zero());
        let brake = &Brake::new(&mut self.db, timeout)?;
        let (inlet, outlet) = spool();
        let (is_running, running) = mpsc::channel();
        let outcome = thread::scope(|scope| {
            let reading = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, || {
                let _until_done = is_running;
                self.read(report, arguments, inlet)
            })?;
            if timeout.is_some() {
                thread::Builder::new().spawn_scoped(scope, move || brake.watch_the_clock(&running))?;
            }
            let written = outlet.pour(sink, || brake.check()).inspect_err(|_| brake.pull());
            let read = reading.join().unwrap_or_else(|cause| panic::resume_unwind(cause));
            written.and(read.or_else(|error| brake.check().and(Err(error))))
        });
        self.end_transaction()?;
        outcome
    }

    /// In one transaction, so that every section and notice sees the same state of the store.
    fn read(&mut self, report: &Report, arguments: &Arguments, mut inlet: Inlet) -> Result<()> {
        self.gaps.clear();
        self.execute_unguarded("BEGIN")?;
        let outcome = self.adapt_to_format(report, arguments).and_then(|hidden_columns| {
            answer::give(&self.db, report, arguments.clone(), &hidden_columns, &mut inlet, &mut self.gaps)
        });
        // The brake may stop this too; `run` then ends it.
        let _ = self.end_transaction();
        outcome.and(inlet.flush())
    }

    fn end_transaction(&mut self) -> Result<()> {
        if self.db.is_autocommit() { Ok(()) } else { self.execute_unguarded("ROLLBACK") }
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
