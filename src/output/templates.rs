//! The template engine of the page and the feed. It escapes every value that a template does not mark as safe.

use minijinja::syntax::SyntaxConfig;
use minijinja::value::Serde;
use minijinja::{Environment, Value};

use super::cell;
use super::text::shown;
use crate::error::{Error, Result};

/// The engine escapes in a template whose name ends in `.html` or `.xml`.
const TEMPLATES: [(&str, &str); 9] = [
    ("page.html", include_str!("page/page.html")),
    ("table.html", include_str!("page/table.html")),
    ("chart.html", include_str!("page/chart.html")),
    ("change.html", include_str!("page/change.html")),
    ("page.css", include_str!("page/page.css")),
    ("chart.css", include_str!("page/chart.css")),
    ("page.js", include_str!("page/page.js")),
    ("table.css", include_str!("page/table.css")),
    ("feed.xml", include_str!("feed/feed.xml")),
];

pub fn render(name: &str, context: Value) -> Result<String> {
    let text = engine().and_then(|engine| engine.get_template(name)?.render(context));
    let text = text.map_err(|error| Error::failed(error.to_string()))?;
    // The engine also escapes slashes, which is needless and makes every address hard to read and to grep.
    Ok(shown(&text).replace("&#x2f;", "/") + "\n")
}

fn engine() -> Result<Environment<'static>, minijinja::Error> {
    let mut engine = Environment::new();
    engine.set_syntax(SyntaxConfig::builder().trim_blocks(true).lstrip_blocks(true).build()?);
    engine.add_global("version", env!("CARGO_PKG_VERSION"));
    engine.add_filter("spans", |text: &str| Value::from(Serde(cell::with_addresses(text))));
    // For HTML within XML, which is escaped once more.
    engine.add_filter("as_text", |html: &str| html.replace("&#x2f;", "/"));
    TEMPLATES.iter().try_for_each(|(name, source)| engine.add_template(name, source))?;
    Ok(engine)
}
