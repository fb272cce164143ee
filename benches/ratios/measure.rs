//! Times whole processes, two sides in turn.

use std::io;
use std::process::{Command, Stdio};
use std::time::Instant;

pub fn seconds(mut command: Command) -> f64 {
    let start = Instant::now();
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    // Into a pipe, since grep stops at the first match when it writes to /dev/null.
    io::copy(child.stdout.as_mut().unwrap(), &mut io::sink()).unwrap();
    assert!(child.wait().unwrap().success(), "{command:?} failed");
    start.elapsed().as_secs_f64()
}

/// Prints the median ratio of `runs` pairs, after one pair that warms the caches.
pub fn compare(what: &str, runs: usize, ours: impl Fn() -> Command, theirs: impl Fn() -> Command) {
    let pairs: Vec<(f64, f64)> = (0..=runs).map(|_| (seconds(ours()), seconds(theirs()))).skip(1).collect();
    let median = |of: fn(&(f64, f64)) -> f64| {
        let mut values: Vec<f64> = pairs.iter().map(of).collect();
        values.sort_by(f64::total_cmp);
        values[runs / 2]
    };
    row(
        what,
        median(|(a, b)| a / b),
        &format!("{:.1} ms", 1000.0 * median(|pair| pair.0)),
        &format!("{:.1} ms", 1000.0 * median(|pair| pair.1)),
    );
}

/// Needs GNU time.
pub fn compare_memory(what: &str, ours: Command, theirs: Command) {
    let megabytes = |command: Command| {
        let output = Command::new("time")
            .args(["-f", "%M"])
            .arg(command.get_program())
            .args(command.get_args())
            .stdout(Stdio::null())
            .output()
            .ok()?;
        Some(String::from_utf8_lossy(&output.stderr).lines().last()?.parse::<f64>().ok()? / 1024.0)
    };
    match megabytes(ours).zip(megabytes(theirs)) {
        Some((a, b)) => row(what, a / b, &format!("{a:.0} MB"), &format!("{b:.0} MB")),
        None => println!("| {what} | needs GNU time | | |"),
    }
}

fn row(what: &str, ratio: f64, ours: &str, theirs: &str) {
    println!("| {what} | {ratio:.*} | {ours} | {theirs} |", if ratio < 0.2 { 3 } else { 2 });
}
