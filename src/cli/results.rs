//! Sends a result from `query` to `output`.

use std::path::Path;
use std::sync::Once;

use super::console;
use crate::error::Result;
use crate::output::{self, Options, Output};
use crate::query::{self, Arguments, Report, Session, Sink};
use crate::value::Value;

pub struct Results<'a> {
    options: &'a Options,
    store: Option<&'a Path>,
    output: Option<Output>,
    /// Shown after the result, where a pager or a long table does not hide them.
    notes: Vec<String>,
}

impl<'a> Results<'a> {
    pub fn new(options: &'a Options, store: Option<&'a Path>) -> Self {
        Self { options, store, output: None, notes: Vec::new() }
    }

    pub fn of_report(mut self, session: &mut Session, report: &Report, arguments: &Arguments) -> Result<()> {
        stop_queries_on_ctrl_c();
        session.run(report, arguments, &mut self)?;
        self.finish()
    }

    pub fn of_texts<const N: usize>(
        mut self,
        columns: [&str; N],
        rows: impl IntoIterator<Item = [impl AsRef<str>; N]>,
    ) -> Result<()> {
        self.columns(&columns.map(str::to_owned))?;
        rows.into_iter().try_for_each(|row| self.row(&row.each_ref().map(|text| Value::Text(text.as_ref()))))?;
        self.finish()
    }

    pub fn finish(mut self) -> Result<()> {
        self.notes.extend(self.output.map_or(Ok(Vec::new()), Output::finish)?);
        self.notes.iter().for_each(|note| console::note(note));
        Ok(())
    }
}

impl Sink for Results<'_> {
    fn columns(&mut self, names: &[String]) -> Result<()> {
        self.output = Some(Output::open(self.options, names, self.store)?);
        Ok(())
    }

    fn row(&mut self, cells: &[Value]) -> Result<()> {
        self.output.as_mut().map_or(Ok(()), |output| output.row(cells))
    }

    fn note(&mut self, message: &str) {
        self.notes.push(message.to_owned());
    }
}

/// The query then ends in an error, so a half-written file is removed. A second Ctrl-C ends the process,
/// unless that would leave a pager behind on the terminal.
fn stop_queries_on_ctrl_c() {
    static HANDLER: Once = Once::new();
    HANDLER.call_once(|| {
        let _ = ctrlc::set_handler(|| {
            if query::interrupt() && !output::is_paging() {
                std::process::exit(130);
            }
        });
    });
}
