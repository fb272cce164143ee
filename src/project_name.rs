//! How the user may name a project.

/// Whether `written` is the project's name, or that name without its scope, as `core` is of `@acme/core`.
pub fn is_meant_by(project: &str, written: &str) -> bool {
    let unscoped = project.strip_prefix('@').and_then(|scoped| scoped.split_once('/')).map(|(_, name)| name);
    [Some(project), unscoped].into_iter().flatten().any(|name| name.eq_ignore_ascii_case(written.trim()))
}

/// The project of exactly this name, or else the only one that has it under a scope.
pub fn find<'a, T>(projects: &'a [T], name_of: impl Fn(&T) -> &str, written: &str) -> Option<&'a T> {
    let meant: Vec<&T> = projects.iter().filter(|project| is_meant_by(name_of(project), written)).collect();
    match meant[..] {
        [only] => Some(only),
        _ => meant.into_iter().find(|project| name_of(project).eq_ignore_ascii_case(written.trim())),
    }
}
