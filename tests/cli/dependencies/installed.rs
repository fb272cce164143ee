//! Where each package manager leaves what a package says of its repository.

use std::io::Write;

use flate2::Compression;
use flate2::write::DeflateEncoder;

use super::VALVE;
use crate::support::Sandbox;

const NOT_FETCHED: &str = "git:https://github.com/acme/lamp: not fetched yet";

/// The review of a bump from 1.0.0 to 1.0.1. `lock` has `VERSION` in the place of those.
fn review(sandbox: &Sandbox, name: &str, lock: &str) -> String {
    sandbox.write(&format!("old/{name}"), lock.replace("VERSION", "1.0.0"));
    sandbox.write(name, lock.replace("VERSION", "1.0.1"));
    sandbox.run(&["deps", &format!("old/{name}"), name, "--offline", "--format", "csv"]).ok().stdout
}

#[test]
fn a_gem_has_a_gemspec_and_its_own_files() {
    let sandbox = Sandbox::new();
    let lock = "GEM\n  specs:\n    oil-2 (VERSION-java)\n\nDEPENDENCIES\n  oil-2\n";
    assert!(review(&sandbox, "Gemfile.lock", lock).contains("run `bundle install`"));
    sandbox.write(
        "vendor/bundle/ruby/3.4.0/specifications/oil-2-1.0.1-java.gemspec",
        r#"s.metadata = { "source_code_uri" => "https://github.com/acme/lamp/tree/v1.0.1" } if s.respond_to? :metadata=
           s.homepage = "https://github.com/acme/site".freeze"#,
    );
    assert!(review(&sandbox, "Gemfile.lock", lock).contains(NOT_FETCHED));
    sandbox.write("vendor/bundle/ruby/3.4.0/gems/oil-2-1.0.1-java/History.md", VALVE);
    assert!(review(&sandbox, "Gemfile.lock", lock).contains("changelog,full"));
}

#[test]
fn composers_lock_file_names_the_repository() {
    let sandbox = Sandbox::new();
    let lock = r#"{"packages": [{"name": "acme/lamp", "version": "vVERSION",
                   "source": {"type": "git", "url": "git@github.com:acme/lamp.git", "reference": "VERSION"}}]}"#;
    assert!(review(&sandbox, "composer.lock", lock).contains(NOT_FETCHED));
    sandbox.write("vendor/acme/lamp/CHANGELOG.md", VALVE);
    assert!(review(&sandbox, "composer.lock", lock).contains("changelog,full"));
}

#[test]
fn a_guide_that_a_package_ships_adds_to_its_changelog() {
    let sandbox = Sandbox::new();
    sandbox.write("vendor/acme/lamp/CHANGELOG.md", VALVE);
    sandbox.write("vendor/acme/lamp/RELEASE.md", "# How to release\n\n- Push a tag\n");
    let lock = r#"{"packages": [{"name": "acme/lamp", "version": "VERSION"}]}"#;
    assert!(review(&sandbox, "composer.lock", lock).contains(",quiet,"));
    sandbox.write("vendor/acme/lamp/UPGRADING.md", "## Upgrading to 1.0.1\n\n- You must rename `wick` to `cord`.\n");
    assert!(review(&sandbox, "composer.lock", lock).contains("patch,2,1,"));
}

#[test]
fn poetry_installs_outside_the_project() {
    let sandbox = Sandbox::new();
    sandbox.write(
        ".cache/pypoetry/virtualenvs/app-0a1b-py3.13/lib/python3.13/site-packages/lamp-1.0.1.dist-info/METADATA",
        "Name: lamp\nProject-URL: Source, https://github.com/acme/lamp\n",
    );
    let lock = "[[package]]\nname = 'lamp'\nversion = 'VERSION'\n[metadata]\n";
    assert!(review(&sandbox, "poetry.lock", lock).contains(NOT_FETCHED));
}

#[test]
fn plug_n_play_keeps_packages_in_archives() {
    let (sandbox, mut bytes) = (Sandbox::new(), Vec::new());
    let mut archive = rawzip::ZipArchiveWriter::new(&mut bytes);
    let file = archive.new_file("node_modules/@acme-co/oil-lamp/package.json");
    let (mut entry, config) = file.compression_method(rawzip::CompressionMethod::DEFLATE).start().unwrap();
    let mut writer = config.wrap(DeflateEncoder::new(&mut entry, Compression::fast()));
    writer.write_all(br#"{"repository": "acme/lamp"}"#).unwrap();
    let (encoder, descriptor) = writer.finish().unwrap();
    encoder.finish().unwrap();
    entry.finish(descriptor).unwrap();
    archive.finish().unwrap();
    sandbox.write(".yarn/berry/cache/@acme-co-oil-lamp-npm-1.0.1-0a1b2c3d4e-10c0.zip", bytes);
    sandbox.write(".pnp.cjs", "");
    let lock = "__metadata:\n  version: 8\n'@acme-co/oil-lamp@npm:^1':\n  version: VERSION\n  resolution: '@acme-co/oil-lamp@npm:VERSION'\n";
    assert!(review(&sandbox, "yarn.lock", lock).contains(NOT_FETCHED));
}

#[cfg(unix)]
#[test]
fn in_pnpms_global_store_a_dependency_lies_beside_its_user() {
    let sandbox = Sandbox::new();
    sandbox.write("store/horn/node_modules/lamp/package.json", r#"{"name": "lamp", "repository": "acme/lamp"}"#);
    let horn = sandbox.write("store/horn/node_modules/horn/package.json", r#"{"name": "horn"}"#);
    sandbox.write("node_modules/.modules.yaml", "");
    std::os::unix::fs::symlink(horn.parent().unwrap(), sandbox.path("node_modules/horn")).unwrap();
    let lock = "lockfileVersion: '9.0'\npackages:\n  lamp@VERSION: {}\n";
    assert!(review(&sandbox, "pnpm-lock.yaml", lock).contains(NOT_FETCHED));
}
