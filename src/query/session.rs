//! A connection on which SQL can change neither the store nor any other file.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use rusqlite::hooks::{AuthAction, AuthContext, Authorization};
use rusqlite::limits::Limit;
use rusqlite::types::ValueRef;
use rusqlite::{Connection, ErrorCode, Statement};

use super::{Arguments, Report, diagnose, functions, schema};
use crate::error::{Error, ErrorKind, Result};
use crate::store;
use crate::value::Value;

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

/// Where a result goes.
pub trait Sink {
    fn columns(&mut self, names: &[String]) -> Result<()>;
    fn row(&mut self, cells: &[Value]) -> Result<()>;
    /// A warning, or why there are no rows.
    fn note(&mut self, message: &str);
}

pub struct Session {
    db: Connection,
    /// Zero is no limit.
    pub timeout: Option<Duration>,
}

impl Session {
    pub fn new(mut db: Connection) -> Result<Self> {
        functions::register(&db)?;
        // Even a read-only connection writes files through ATTACH and VACUUM INTO.
        db.set_limit(Limit::SQLITE_LIMIT_ATTACHED, 0)?;
        // A small cache is the faster one: reading a page again costs less than touching fresh memory.
        db.execute_batch("PRAGMA query_only = ON; PRAGMA cache_size = -512")?;
        db.authorizer(Some(authorize))?;
        Ok(Self { db, timeout: None })
    }

    /// On a store with nothing in it, for trying whether SQL compiles.
    pub fn empty() -> Result<Self> {
        Self::new(store::open_empty()?)
    }

    pub fn compiles(&self, report: &Report) -> Result<()> {
        self.prepare(report).map(drop)
    }

    fn prepare(&self, report: &Report) -> Result<Statement<'_>> {
        let statement =
            self.db.prepare(&report.sql).map_err(|error| diagnose::explain(error, report, &schema::columns()))?;
        if statement.readonly() && statement.column_count() > 0 {
            Ok(statement)
        } else {
            Err(diagnose::not_read_only(report))
        }
    }

    pub fn run(&mut self, report: &Report, arguments: &Arguments, sink: &mut dyn Sink) -> Result<()> {
        IS_INTERRUPTED.store(false, Ordering::Relaxed);
        let deadline =
            self.timeout.filter(|timeout| !timeout.is_zero()).and_then(|limit| Instant::now().checked_add(limit));
        let must_stop = move || {
            IS_INTERRUPTED.load(Ordering::Relaxed) || deadline.is_some_and(|deadline| Instant::now() >= deadline)
        };
        self.db.progress_handler(STEPS_BETWEEN_CHECKS, Some(must_stop))?;

        let mut statement = self.prepare(report)?;
        let resolved = arguments.resolve_latest(&self.db)?;
        let arguments = resolved.as_ref().unwrap_or(arguments);
        arguments.verify(&self.db)?.iter().for_each(|warning| sink.note(warning));
        for index in 1..=statement.parameter_count() {
            let value = statement.parameter_name(index).and_then(|name| arguments.bound(name));
            let unnamed = || {
                Error::usage("give each parameter a name, as in `:who`, and its value with -p who=VALUE")
                    .at(&report.origin)
            };
            statement.raw_bind_parameter(index, value.ok_or_else(unnamed)?)?;
        }
        let names: Vec<String> = statement.column_names().map(str::to_owned).collect();
        let mut rows = statement.raw_query();
        let mut is_empty = true;
        while let Some(row) = rows.next().map_err(|error| self.failure(error, report))? {
            // Only now, so that a statement that fails at once prints no header.
            if std::mem::take(&mut is_empty) {
                sink.columns(&names)?;
            }
            sink.row(&(0..names.len()).map(|index| row.get_ref(index).map_or(Value::Null, cell)).collect::<Vec<_>>())?;
        }
        if is_empty {
            sink.columns(&names)?;
            sink.note(&arguments.explain_no_rows(&self.db)?);
        }
        Ok(())
    }

    fn failure(&self, error: rusqlite::Error, report: &Report) -> Error {
        match (error.sqlite_error_code(), self.timeout) {
            (Some(ErrorCode::OperationInterrupted), Some(timeout)) if !IS_INTERRUPTED.load(Ordering::Relaxed) => {
                Error::failed(format!(
                    "the query was stopped after the --timeout of {}",
                    humantime::format_duration(timeout)
                ))
            }
            (Some(ErrorCode::OperationInterrupted), _) => Error::new(ErrorKind::Interrupted, "interrupted"),
            _ => diagnose::explain(error, report, &[]),
        }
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

/// Text that is not UTF-8, which only a CAST can make, is shown as the bytes that it is.
fn cell(value: ValueRef<'_>) -> Value<'_> {
    match value {
        ValueRef::Null => Value::Null,
        ValueRef::Integer(number) => Value::Integer(number),
        ValueRef::Real(number) => Value::Real(number),
        ValueRef::Text(bytes) => std::str::from_utf8(bytes).map_or(Value::Blob(bytes), Value::Text),
        ValueRef::Blob(bytes) => Value::Blob(bytes),
    }
}
