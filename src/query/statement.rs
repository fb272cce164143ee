//! Compiles one statement of a report, and gives it its values.

use rusqlite::types::ValueRef;
use rusqlite::{Connection, Statement};

use super::arguments::Arguments;
use super::sql::Sql;
use super::{diagnose, schema};
use crate::error::{Error, Result};
use crate::value::Value;

/// Refuses a statement that does anything but read. `origin` is what messages call the report.
pub fn prepare<'a>(db: &'a Connection, sql: &Sql, origin: &str) -> Result<Statement<'a>> {
    let statement =
        db.prepare(sql.text()).map_err(|error| diagnose::explain(error, sql, origin, &schema::columns()))?;
    if statement.readonly() && statement.column_count() > 0 {
        Ok(statement)
    } else {
        Err(diagnose::not_read_only(origin))
    }
}

pub fn bind(statement: &mut Statement, arguments: &Arguments) -> Result<()> {
    let unnamed = || {
        Error::usage("give each parameter a name, as in `:who`, and its value with -p who=VALUE")
            .at(&arguments.report.origin)
    };
    for index in 1..=statement.parameter_count() {
        let value = statement.parameter_name(index).and_then(|name| arguments.bound(name));
        statement.raw_bind_parameter(index, value.ok_or_else(unnamed)?)?;
    }
    Ok(())
}

/// Text that is not UTF-8, which only a CAST can make, is shown as the bytes that it is.
pub fn cell(value: ValueRef<'_>) -> Value<'_> {
    match value {
        ValueRef::Null => Value::Null,
        ValueRef::Integer(number) => Value::Integer(number),
        ValueRef::Real(number) => Value::Real(number),
        ValueRef::Text(bytes) => std::str::from_utf8(bytes).map_or(Value::Blob(bytes), Value::Text),
        ValueRef::Blob(bytes) => Value::Blob(bytes),
    }
}
