//! SQLite's math functions and percentiles, as its manual describes them.
//!
//! SQLite has them only if it is compiled with certain flags, which `cargo install` gives us no way to set.

use rusqlite::functions::{Aggregate, Context, WindowAggregate};
use rusqlite::types::{Value, ValueRef};
use rusqlite::{Connection, Result};

use super::functions::{PURE, refusal};

type OfOne = fn(f64) -> f64;
type OfTwo = fn(f64, f64) -> f64;

/// SQLite turns a result that is not a number into NULL.
#[rustfmt::skip]
const OF_ONE: [(&str, OfOne); 20] = [
    ("sin", f64::sin), ("cos", f64::cos), ("tan", f64::tan), ("asin", f64::asin), ("acos", f64::acos), ("atan", f64::atan),
    ("sinh", f64::sinh), ("cosh", f64::cosh), ("tanh", f64::tanh), ("asinh", f64::asinh), ("acosh", f64::acosh),
    ("atanh", f64::atanh), ("degrees", f64::to_degrees), ("radians", f64::to_radians), ("sqrt", f64::sqrt), ("exp", f64::exp),
    ("ln", |x| positive(x).ln()), ("log", |x| positive(x).log10()), ("log10", |x| positive(x).log10()),
    ("log2", |x| positive(x).log2()),
];
const OF_TWO: [(&str, OfTwo); 5] = [
    ("atan2", f64::atan2),
    ("pow", f64::powf),
    ("power", f64::powf),
    ("mod", |x, y| x % y),
    ("log", |base, x| positive(x).ln() / positive(base.ln())),
];
/// These give an integer back as it is.
const ROUNDINGS: [(&str, OfOne); 4] =
    [("ceil", f64::ceil), ("ceiling", f64::ceil), ("floor", f64::floor), ("trunc", f64::trunc)];

pub fn register(db: &Connection) -> Result<()> {
    db.create_scalar_function("pi", 0, PURE, |_| Ok(std::f64::consts::PI))?;
    for (name, function) in OF_ONE {
        db.create_scalar_function(name, 1, PURE, move |call| Ok(number(call, 0).map(function)))?;
    }
    for (name, function) in OF_TWO {
        db.create_scalar_function(name, 2, PURE, move |call| {
            Ok(number(call, 0).zip(number(call, 1)).map(|(x, y)| function(x, y)))
        })?;
    }
    for (name, function) in ROUNDINGS {
        db.create_scalar_function(name, 1, PURE, move |call| {
            let value = call.get_raw(0);
            let integer = value.as_i64().ok().or_else(|| value.as_str().ok()?.trim().parse().ok());
            Ok(integer.map(Value::Integer).or_else(|| number(call, 0).map(function).map(Value::Real)))
        })?;
    }
    for (name, arity, whole) in
        [("median", 1, 1.0), ("percentile", 2, 100.0), ("percentile_cont", 2, 1.0), ("percentile_disc", 2, 1.0)]
    {
        db.create_window_function(name, arity, PURE, Percentile { name, whole })?;
    }
    Ok(())
}

fn positive(x: f64) -> f64 {
    if x > 0.0 { x } else { f64::NAN }
}

/// An argument that is a number, or text that reads as one.
fn number(call: &Context, index: usize) -> Option<f64> {
    match call.get_raw(index) {
        ValueRef::Integer(number) => Some(number as f64),
        ValueRef::Real(number) => Some(number),
        other => other.as_str().ok()?.trim().parse().ok().filter(|number: &f64| number.is_finite()),
    }
}

struct Percentile {
    name: &'static str,
    /// The second argument that asks for the highest value.
    whole: f64,
}

struct Values {
    all: Vec<f64>,
    /// From 0 to 1.
    fraction: f64,
}

impl Percentile {
    fn fraction(&self, call: &Context) -> Result<f64> {
        let fraction = if call.len() == 1 { Some(0.5) } else { number(call, 1).map(|asked| asked / self.whole) };
        let out_of_range = || refusal(format!("{}() takes a second argument from 0 to {}", self.name, self.whole));
        fraction.filter(|fraction| (0.0..=1.0).contains(fraction)).ok_or_else(out_of_range)
    }
}

impl Aggregate<Values, Option<f64>> for Percentile {
    fn init(&self, call: &mut Context) -> Result<Values> {
        Ok(Values { all: Vec::new(), fraction: self.fraction(call)? })
    }

    fn step(&self, call: &mut Context, values: &mut Values) -> Result<()> {
        if self.fraction(call)? != values.fraction {
            return Err(refusal(format!("{}() takes the same second argument for every row", self.name)));
        }
        match call.get_raw(0) {
            ValueRef::Text(_) | ValueRef::Blob(_) => {
                return Err(refusal(format!("{}() takes only numbers", self.name)));
            }
            _ => values.all.extend(number(call, 0)),
        }
        Ok(())
    }

    fn finalize(&self, _: &mut Context, mut values: Option<Values>) -> Result<Option<f64>> {
        self.value(values.as_mut())
    }
}

impl WindowAggregate<Values, Option<f64>> for Percentile {
    fn value(&self, values: Option<&mut Values>) -> Result<Option<f64>> {
        let Some(Values { all, fraction }) = values.filter(|values| !values.all.is_empty()) else { return Ok(None) };
        // The stable sort is quick on what a window has sorted before.
        all.sort_by(f64::total_cmp);
        let place = *fraction * (all.len() - 1) as f64;
        let (below, above) = (all[place.floor() as usize], all[place.ceil() as usize]);
        Ok(Some(if self.name == "percentile_disc" { below } else { below + (above - below) * place.fract() }))
    }

    fn inverse(&self, call: &mut Context, values: &mut Values) -> Result<()> {
        let leaving = number(call, 0);
        if let Some(place) = values.all.iter().position(|&value| Some(value) == leaving) {
            values.all.remove(place);
        }
        Ok(())
    }
}
