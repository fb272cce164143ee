//! `Output` from end to end, and what the tests of the formats share.

use std::fs;

use super::*;

pub fn names(columns: &str) -> Vec<String> {
    columns.split(' ').map(String::from).collect()
}

pub fn section<'a>(name: &str, directives: impl IntoIterator<Item = &'a str>) -> Section {
    Section {
        name: name.into(),
        presentation: presentation::tests::presentation(directives).unwrap(),
        ..Section::default()
    }
}

pub fn written(mut writer: impl RowWriter<Vec<u8>>, rows: &[&[Value<'_>]]) -> String {
    rows.iter().for_each(|row| writer.row(row).unwrap());
    String::from_utf8(Box::new(writer).finish().unwrap()).unwrap()
}

fn to(path: &Path) -> Options {
    Options { path: Some(path.into()), ..Options::default() }
}

fn open(options: &Options, columns: &str) -> Result<Output> {
    let mut output = Output::open(options, &Document::default())?;
    output.section(&Section::default(), &names(columns))?;
    Ok(output)
}

fn export(options: &Options) -> Result<Vec<String>> {
    let mut output = open(options, "a b")?;
    output.row(&[Value::Integer(1), Value::Text("x")])?;
    output.finish()
}

#[test]
fn the_extension_picks_the_format() {
    let folder = tempfile::tempdir().unwrap();
    let files =
        [("a.csv", "\u{feff}a,b\r\n1,x\r\n"), ("a.tsv", "a\tb\n1\tx\n"), ("a.jsonl", "{\"a\":1,\"b\":\"x\"}\n")];
    for (name, expected) in files {
        let path = folder.path().join(name);
        export(&to(&path)).unwrap();
        assert_eq!(fs::read_to_string(path).unwrap(), expected);
    }
    assert_eq!(export(&to(&folder.path().join("a.xls"))).unwrap_err().kind, ErrorKind::Usage);
}

#[test]
fn a_flag_without_effect_gets_a_notice() {
    let folder = tempfile::tempdir().unwrap();
    let notices = export(&Options { bom: true, ..to(&folder.path().join("a.json")) }).unwrap();
    assert_eq!(notices, ["--bom has no effect here; it is for --format csv and tsv"]);
}

#[test]
fn an_unfinished_output_leaves_no_trace() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.csv");
    fs::write(&path, "old").unwrap();
    let mut output = open(&to(&path), "a").unwrap();
    output.row(&[Value::Text(&"x".repeat(100_000))]).unwrap();
    drop(output);
    assert_eq!(fs::read_to_string(&path).unwrap(), "old");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
#[cfg(unix)]
fn links_and_permissions_survive() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = tempfile::tempdir().unwrap();
    let at = |name: &str| folder.path().join(name);
    let mode = |name| fs::metadata(at(name)).unwrap().permissions().mode() & 0o777;
    fs::write(at("usual"), "").unwrap();
    symlink("real", at("link.tsv")).unwrap();
    export(&to(&at("link.tsv"))).unwrap();
    assert_eq!(mode("real"), mode("usual"));

    fs::set_permissions(at("real"), fs::Permissions::from_mode(0o640)).unwrap();
    export(&Options { no_header: true, ..to(&at("link.tsv")) }).unwrap();
    assert_eq!((mode("real"), fs::read_to_string(at("real")).unwrap().as_str()), (0o640, "1\tx\n"));
    assert!(at("link.tsv").is_symlink());
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_an_error_that_names_the_file() {
    for name in Format::NAMES.iter().filter(|&&name| name != "atom") {
        let error = export(&Options { format: name.parse().ok(), ..to("/dev/full".as_ref()) }).unwrap_err();
        assert_eq!(error.kind, ErrorKind::Failed);
        assert!(error.message.starts_with("cannot write to /dev/full: "), "{name}: {error}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_closed_pipe_is_recognised_in_every_format() {
    use std::os::fd::AsRawFd;
    let text = "word ".repeat(6000);
    for name in Format::NAMES.iter().filter(|&&name| name != "atom") {
        let (reader, writer) = io::pipe().unwrap();
        let options = Options { format: name.parse().ok(), ..to(format!("/dev/fd/{}", writer.as_raw_fd()).as_ref()) };
        let mut output = open(&options, "a").unwrap();
        drop(reader);
        // Filling the pipe waits out a child of another test that briefly shares the reading end.
        while io::Write::write(&mut &writer, &[0; 4096]).is_ok() {}
        let outcome = (0..4).try_for_each(|_| output.row(&[Value::Text(&text)])).and_then(|()| output.finish());
        assert_eq!(outcome.unwrap_err().kind, ErrorKind::PipeClosed, "{name}");
    }
}
