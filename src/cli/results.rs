//! Sends a result from `query` to `output`.

use std::path::PathBuf;
use std::sync::Once;

use super::location::Location;
use super::{console, overwrite};
use crate::error::Result;
use crate::output::{self, Document, Options, Output, Section};
use crate::query::{self, Arguments, Report, Session, Sink};
use crate::value::Value;

pub struct Results<'a> {
    options: &'a Options,
    location: &'a Location,
    /// The files and folders that the command line names as sources.
    pub sources: &'a [PathBuf],
    output: Option<Output>,
    /// Those that came before the output was opened.
    notes: Vec<String>,
}

impl<'a> Results<'a> {
    pub fn new(options: &'a Options, location: &'a Location) -> Self {
        Self { options, location, sources: &[], output: None, notes: Vec::new() }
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
        self.document(&Document::default())?;
        self.section(&Section::default(), &columns.map(str::to_owned))?;
        rows.into_iter().try_for_each(|row| self.row(&row.each_ref().map(|text| Value::Text(text.as_ref()))))?;
        self.finish()
    }

    /// Notices are shown after the result, where a pager or a long table does not hide them.
    pub fn finish(self) -> Result<()> {
        self.output.map_or(Ok(self.notes), Output::finish)?.iter().for_each(|note| console::note(note));
        Ok(())
    }
}

impl Sink for Results<'_> {
    fn document(&mut self, document: &Document) -> Result<()> {
        if let Some(target) = self.options.file() {
            overwrite::refuse(target, self.location, self.sources)?;
        }
        let output = self.output.insert(Output::open(self.options, document)?);
        self.notes.drain(..).for_each(|note| output.note(&note));
        Ok(())
    }

    fn wants(&self, section: &Section) -> bool {
        self.output.as_ref().is_none_or(|output| output.wants(section))
    }

    fn section(&mut self, section: &Section, columns: &[String]) -> Result<()> {
        self.output.as_mut().map_or(Ok(()), |output| output.section(section, columns))
    }

    fn row(&mut self, cells: &[Value]) -> Result<()> {
        self.output.as_mut().map_or(Ok(()), |output| output.row(cells))
    }

    fn note(&mut self, message: &str) {
        match &mut self.output {
            Some(output) => output.note(message),
            None => self.notes.push(message.to_owned()),
        }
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
