//! A connection on which SQL can change neither the store nor any other file, and can be stopped.

use std::cell::Cell;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::thread;
use std::time::{Duration, Instant};

use rusqlite::Connection;
use rusqlite::hooks::{AuthAction, AuthContext, Authorization};
use rusqlite::limits::Limit;

use super::arguments::Arguments;
use super::checks::Question;
use super::report::Report;
use super::{functions, math};
use crate::error::{Error, Result};
use crate::output::{Document, Section};
use crate::value::Row;
use crate::{ctrl_c, store};

/// With an argument, any other pragma would set something.
const INSPECTING_PRAGMAS: &[&str] = &[
    "table_info", "table_xinfo", "table_list", "index_info", "index_xinfo", "index_list", "foreign_key_list",
    "foreign_key_check", "integrity_check", "quick_check",
];

const TIME_BETWEEN_LOOKS: Duration = Duration::from_millis(20);

thread_local! {
    /// Tells `authorize` that the pragma is ours. An authorizer cannot be changed during a transaction.
    static IS_OWN_PRAGMA: Cell<bool> = const { Cell::new(false) };
}

pub struct Session {
    db: Connection,
    /// Zero is no limit.
    pub timeout: Option<Duration>,
    /// The notices of the last run which say that its answer may be incomplete.
    pub gaps: Vec<String>,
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
        report.statements().try_for_each(|sql| sql.prepare(&self.db, &report.origin).map(drop))
    }

    /// Gives `take` the answer, with those sections of a document that are wanted. The store is held until it returns.
    pub fn run<T>(
        &mut self,
        arguments: Arguments,
        is_wanted: impl Fn(&Section) -> bool,
        take: impl FnOnce(Document) -> Result<T>,
    ) -> Result<T> {
        self.gaps.clear();
        // So that every section and notice sees the same state of the store.
        let db = self.db.unchecked_transaction()?;
        let timeout = self.timeout.filter(|timeout| !timeout.is_zero());
        watch(&db, timeout, || Question::checked(&db, arguments)?.answer(is_wanted, &mut self.gaps, take))
    }

    pub fn plain_sql(&self, arguments: Arguments) -> Result<String> {
        Question::checked(&self.db, arguments)?.plain_sql()
    }

    /// The rows of all sections, without the notices.
    pub fn rows(&mut self, arguments: Arguments) -> Result<Vec<Row>> {
        self.run(arguments, |_| true, |document| document.sets.into_iter().flat_map(|set| set.rows).collect())
    }
}

/// Lifts `query_only` for a statement of ours that makes a temporary table of a SELECT.
pub(super) fn with_temporary_tables<T>(db: &Connection, make: impl FnOnce() -> Result<T>) -> Result<T> {
    let set_query_only = |is_on: bool| {
        IS_OWN_PRAGMA.set(true);
        let outcome = db.pragma_update(None, "query_only", is_on);
        IS_OWN_PRAGMA.set(false);
        outcome
    };
    set_query_only(false)?;
    let made = make();
    set_query_only(true)?;
    made
}

/// Most pragmas act as soon as they are compiled. Whatever else does more than read, `Sql::prepare` refuses.
fn authorize(context: AuthContext) -> Authorization {
    match context.action {
        _ if IS_OWN_PRAGMA.get() => Authorization::Allow,
        AuthAction::Attach { .. } | AuthAction::Detach { .. } => Authorization::Deny,
        AuthAction::Pragma { pragma_name, pragma_value: Some(_) }
            if !INSPECTING_PRAGMAS.iter().any(|name| name.eq_ignore_ascii_case(pragma_name)) =>
        {
            Authorization::Deny
        }
        _ => Authorization::Allow,
    }
}

/// Stops the work for Ctrl-C or for `--timeout`. It goes by a clock, since one of SQLite's steps may take long.
fn watch<T>(db: &Connection, timeout: Option<Duration>, work: impl FnOnce() -> Result<T>) -> Result<T> {
    let (handle, started) = (db.get_interrupt_handle(), Instant::now());
    let may_go_on = || match timeout.filter(|&timeout| started.elapsed() >= timeout).map(humantime::format_duration) {
        Some(timeout) => Err(Error::failed(format!("the query was stopped after the --timeout of {timeout}"))),
        None => ctrl_c::check(),
    };
    thread::scope(|scope| {
        let (_working, until_done) = channel::<()>();
        thread::Builder::new().spawn_scoped(scope, move || {
            // An interrupt reaches only the statements that are running, so it is repeated.
            while until_done.recv_timeout(TIME_BETWEEN_LOOKS) == Err(RecvTimeoutError::Timeout) {
                if may_go_on().is_err() {
                    handle.interrupt();
                }
            }
        })?;
        work().or_else(|error| may_go_on().and(Err(error)))
    })
}
