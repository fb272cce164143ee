//! Where a repository is: `git:PATH` or `git:URL`.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use url::Url;

use crate::error::{Error, Result};
use crate::forge::scp_parts;
use crate::secrets;
use crate::sources::paths::{expand_home, real_folder};

const PREFIX: &str = "git:";
const SCHEMES: &[&str] = &["https", "http", "ssh", "git", "file"];

/// When the cached copy of a URL is brought up to date.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Refresh {
    Always,
    /// Only if it lacks the tag of one of the selection's known versions.
    IfMissing,
    Never,
}

#[derive(Clone)]
pub struct Address {
    pub(super) place: Place,
    pub(super) refresh: Refresh,
}

#[derive(Clone)]
pub(super) enum Place {
    Folder(PathBuf),
    Remote(Remote),
}

/// It has no `Debug`, so that its password cannot be printed.
#[derive(Clone)]
pub(super) struct Remote {
    /// As written, so only git may see it.
    pub secret_url: String,
    /// Without credentials.
    pub url: String,
    /// A package's metadata named it, and not the user.
    pub is_from_package: bool,
    /// Shared by the clones of an address, so that the packages of one repository fetch it once.
    pub update: Arc<OnceLock<Result<()>>>,
    /// Likewise for the new clone that replaces a damaged copy.
    pub repair: Arc<OnceLock<Result<()>>>,
}

impl Address {
    /// None if `written` is some other kind of source. A relative path starts at `base`.
    pub fn parse(written: &str, base: Option<&Path>) -> Option<Result<Self>> {
        // Package managers write `git+https://`.
        let rest = written.strip_prefix(PREFIX).or(written.strip_prefix("git+").filter(|url| url.contains("://")))?;
        // In git's own protocol the prefix is also the URL's scheme.
        let rest = if rest.starts_with("//") { written } else { rest };
        let rest = rest.strip_prefix("git+").filter(|url| url.contains("://")).unwrap_or(rest);
        let place = if rest.is_empty() || rest.starts_with('-') {
            Err(Error::usage("`git:` takes a repository's folder or URL, as in git:. or git:https://HOST/OWNER/REPO"))
        } else if rest.contains("://") || scp_parts(rest).is_some() {
            Remote::new(rest).map(Place::Remote)
        } else {
            Ok(Place::Folder(real_folder(&base.unwrap_or(Path::new("")).join(expand_home(rest.as_ref())))))
        };
        Some(place.map(|place| Self { place, refresh: Refresh::Always }))
    }

    /// For a URL from a package's metadata. It is sent no token, and never leads to a prompt.
    pub fn of_package(url: &str, refresh: Refresh) -> Result<Self> {
        if !url.starts_with("https://") {
            return Err(Error::failed("only an https address is taken from a package"));
        }
        Ok(Self { place: Place::Remote(Remote { is_from_package: true, ..Remote::new(url)? }), refresh })
    }

    pub fn with_refresh(self, refresh: Refresh) -> Self {
        Self { refresh, ..self }
    }

    pub fn locator(&self) -> String {
        match &self.place {
            Place::Folder(path) => format!("{PREFIX}{}", path.display()),
            Place::Remote(remote) => format!("{PREFIX}{}", remote.url),
        }
    }

    pub fn path(&self) -> Option<&Path> {
        match &self.place {
            Place::Folder(path) => Some(path),
            Place::Remote(_) => None,
        }
    }

    /// The last part of the path or URL, without `.git`.
    pub fn name(&self) -> String {
        name_in(&self.locator()).to_owned()
    }
}

pub(super) fn name_in(address: &str) -> &str {
    let mut parts = address.rsplit(['/', '\\', ':']).map(|part| part.trim_end_matches(".git"));
    parts.find(|part| !part.is_empty()).unwrap_or_default()
}

impl Remote {
    pub fn new(written: &str) -> Result<Self> {
        let url = without_credentials(written)?;
        Ok(Self {
            // ssh takes no password, and would show it as a part of the user's name.
            secret_url: if url.starts_with("ssh:") { url.clone() } else { written.to_owned() },
            url: url.trim_end_matches('/').to_owned(),
            is_from_package: false,
            update: Arc::default(),
            repair: Arc::default(),
        })
    }

    /// Takes credentials out of something that git printed, where a server may also have repeated the password.
    pub fn hide_credentials(&self, message: &str) -> String {
        let password = Url::parse(&self.secret_url).ok().and_then(|url| url.password().map(str::to_owned));
        secrets::clean(&message.replace(&self.secret_url, &self.url)).replace(&password.unwrap_or_default(), "")
    }
}

fn without_credentials(written: &str) -> Result<String> {
    // The messages do not repeat the URL, since there is no telling which part of it is a password.
    let wrong = |why: &str| Error::usage(format!("the URL after `git:` is wrong: {why}"));
    if let Some((_, path)) = scp_parts(written).filter(|_| !written.contains("://")) {
        let has_password = path.split('/').next().is_some_and(|start| start.contains('@'));
        return if has_password { Err(wrong("with a password it needs https://")) } else { Ok(written.to_owned()) };
    }
    let mut url = secrets::parse_url(written).map_err(|why| wrong(&why))?;
    if !SCHEMES.contains(&url.scheme()) {
        return Err(Error::usage(format!("`git:` takes {} URLs, not {}", SCHEMES.join(", "), url.scheme())));
    }
    url.set_query(None);
    Ok(secrets::clean(url.as_str()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn address(written: &str) -> Address {
        Address::parse(written, None).unwrap().unwrap()
    }

    #[test]
    fn a_url_is_shown_without_its_credentials() {
        for (written, locator) in [
            ("git:https://me:hush@forge.example/acme/lamp.git/", "git:https://forge.example/acme/lamp.git"),
            ("git:https://hush@forge.example/acme/lamp?token=hush", "git:https://forge.example/acme/lamp"),
            ("git:ssh://git@forge.example/acme/lamp", "git:ssh://git@forge.example/acme/lamp"),
            ("git:git@forge.example:lamp.git", "git:git@forge.example:lamp.git"),
            ("git+https://me:hush@forge.example/acme/lamp.git#hush", "git:https://forge.example/acme/lamp.git"),
            ("git://forge.example/lamp", "git:git://forge.example/lamp"),
        ] {
            let address = address(written);
            assert_eq!((address.locator().as_str(), address.name().as_str()), (locator, "lamp"));
            let Place::Remote(remote) = &address.place else { panic!("{written} is no folder") };
            let shown = remote.hide_credentials(&format!("unable to access '{}/info'", remote.secret_url));
            assert!(!shown.contains("hush"), "{shown}");
        }
    }

    #[test]
    fn a_git_folder_is_named_after_its_checkout() {
        assert_eq!(address("git:/nowhere/lamp/.git").name(), "lamp");
    }

    #[test]
    fn options_remote_helpers_and_misplaced_passwords_are_no_addresses() {
        for written in ["git:", "git:--version", "git:ext://sh", "git:me:hush@h.example/a", "git:https://me:1/hush@h/a"]
        {
            assert!(!Address::parse(written, None).unwrap().err().unwrap().message.contains("hush"), "{written}");
        }
        assert!(address("git:ext::sh").path().is_some());
        assert!(Address::of_package("file:///lamp", Refresh::Always).is_err());
    }
}
