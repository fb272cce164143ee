//! Lock files: reviewing their bumps, and following their packages. All packages are invented.

mod advisories;
mod following;
mod installed;
mod repositories;
mod review;
mod stored_advisories;

use serde_json::{Map, Value, json};

use crate::support::Sandbox;

const PUMP: &str = "## 2.0.0\n- BREAKING: `start_pump` takes a rate (#4)\n- Remove the `dry_run` option (#5)\n\n\
                    ## 1.1.0\n- Fix a stall (#3)\n\n## 1.0.0\n- Add the pump (#1)\n";
const VALVE: &str = "## 1.0.1\n- Fix a drip (#2)\n\n## 1.0.0\n- Add the valve (#1)\n";

/// An npm lock file, in which only the first package is direct.
fn lock(packages: &[(&str, &str)]) -> String {
    let mut listed = Map::from_iter([(String::new(), json!({"dependencies": {packages[0].0: "*"}}))]);
    listed.extend(packages.iter().map(|(name, it)| (format!("node_modules/{name}"), json!({"version": it}))));
    format!("{:#}\n", json!({"lockfileVersion": 3, "packages": listed}))
}

fn write_locks(sandbox: &Sandbox, old: &[(&str, &str)], new: &[(&str, &str)]) {
    sandbox.write("old/package-lock.json", lock(old));
    sandbox.write("package-lock.json", lock(new));
}

fn install(sandbox: &Sandbox, name: &str, version: &str, repository: Value, changelog: Option<&str>) {
    let manifest = json!({"name": name, "version": version, "repository": repository});
    sandbox.write(&format!("node_modules/{name}/package.json"), manifest.to_string());
    if let Some(changelog) = changelog {
        sandbox.write(&format!("node_modules/{name}/CHANGELOG.md"), changelog);
    }
}

fn record(id: &str, aliases: &[&str], package: &str, introduced: &str, fixed: Option<&str>) -> Value {
    let events =
        Vec::from_iter(fixed.map(|it| json!({"fixed": it})).into_iter().chain([json!({"introduced": introduced})]));
    json!({
        "id": id, "aliases": aliases, "summary": format!("A flaw in {package}"), "database_specific": {"severity": "HIGH"},
        "references": [{"type": "ADVISORY", "url": format!("https://example.org/{id}")}],
        "affected": [{"package": {"ecosystem": "npm", "name": package}, "ranges": [{"type": "SEMVER", "events": events}]}],
    })
}

/// Adds the records to a folder that `relhist.toml` names.
fn advise(sandbox: &Sandbox, records: &[Value]) {
    sandbox.write("relhist.toml", "advisories = \"osv\"\n");
    for record in records {
        sandbox.write(&format!("osv/{}.json", record["id"].as_str().unwrap()), record.to_string());
    }
}

const DEPS: &str = "deps old/package-lock.json package-lock.json";

/// `pump` breaks, `valve` has a fix, and `gauge` is not installed.
fn application() -> Sandbox {
    let sandbox = Sandbox::new();
    write_locks(
        &sandbox,
        &[("pump", "1.0.0"), ("gauge", "1.0.0"), ("valve", "1.0.0"), ("same", "1.0.0"), ("wick", "1.0.0")],
        &[("pump", "2.0.0"), ("gauge", "1.2.0"), ("valve", "1.0.1"), ("same", "1.0.0"), ("hose", "0.1.0")],
    );
    install(&sandbox, "pump", "2.0.0", Value::Null, Some(PUMP));
    install(&sandbox, "valve", "1.0.1", Value::Null, Some(VALVE));
    sandbox
}
