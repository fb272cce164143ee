//! The template engine of the page and the feed. It escapes every value that a template does not mark as safe.

use std::io;

use minijinja::syntax::SyntaxConfig;
use minijinja::value::Serde;
use minijinja::{Environment, Value};
use serde::Serialize;

use super::spans;

/// The engine escapes in a template whose name ends in `.html` or `.xml`.
const TEMPLATES: [(&str, &str); 9] = [
    ("page.html", include_str!("page/page.html")),
    ("table.html", include_str!("page/table.html")),
    ("chart.html", include_str!("page/chart.html")),
    ("change.html", include_str!("page/change.html")),
    ("page.css", include_str!("page/page.css")),
    ("chart.css", include_str!("page/chart.css")),
    ("page.js", include_str!("page/page.js")),
    ("feed.xml", include_str!("feed/feed.xml")),
    ("content.html", include_str!("feed/content.html")),
];

pub struct Templates(Environment<'static>);

impl Templates {
    pub fn new() -> io::Result<Self> {
        let mut engine = Environment::new();
        engine.set_syntax(
            SyntaxConfig::builder().trim_blocks(true).lstrip_blocks(true).build().map_err(io::Error::other)?,
        );
        engine.add_global("version", env!("CARGO_PKG_VERSION"));
        engine.add_filter("spans", |text: &str| Value::from(Serde(spans::with_addresses(text))));
        for (name, source) in TEMPLATES {
            engine.add_template(name, source).map_err(io::Error::other)?;
        }
        Ok(Self(engine))
    }

    pub fn render(&self, name: &str, context: &impl Serialize) -> io::Result<String> {
        let text = self.0.get_template(name).and_then(|template| template.render(Serde(context)));
        // The engine also escapes slashes, which is needless and makes every address hard to read and to grep.
        Ok(text.map_err(io::Error::other)?.replace("&#x2f;", "/") + "\n")
    }
}
