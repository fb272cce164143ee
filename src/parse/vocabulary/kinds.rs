//! The words that name a kind of change.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::model::Kind;

/// The words of sections' names, and of tags such as `[BUGFIX]`. When a name has words of several kinds, as
/// "Security fixes" does, the first of those kinds wins.
pub const KIND_WORDS: &[(Kind, &str)] = &[
    (Kind::Security, "security vulnerabilities sicherheit セキュリティ 安全 безопасность"),
    (Kind::Performance, "performance perf optimizations optimisations optimization speed 性能优化"),
    (Kind::Docs, "documentation docs doc documented examples dokumentation ドキュメント 文档"),
    (Kind::Test, "test tests testing テスト 测试"),
    (Kind::Dependency, "dependencies dependency deps prereqs prerequisites 依赖"),
    (Kind::Deprecation, "deprecated deprecation deprecations deprecate 非推奨 废弃 弃用"),
    (Kind::Removal, "removed removal removals remove entfernt 削除 移除 удалено"),
    (
        Kind::Fix,
        "fix fixed fixes bug bugs bugfix bugfixes regression regressions hotfix korrekturen \
        fehlerbehebungen behoben corrections corregido 修正 修复 バグ修正 问题修复 исправлено исправления",
    ),
    (Kind::Api, "api apis"),
    (
        Kind::Cleanup,
        "cleanup cleanups refactor refactoring refactored chore chores internal \
        internals maintenance housekeeping ci build infrastructure flake trivial refactors",
    ),
    (
        Kind::Feature,
        "added add additions feature features feat usecase enhancement enhancements neu \
        hinzugefügt ajouts añadido 追加 新機能 新增 新特性 新功能 добавлено",
    ),
    (
        Kind::Change,
        "changed improved improvement improvements updated revert reverts geändert 変更 优化 \
        изменено",
    ),
];

pub fn kind_of_word(word: &str) -> Option<Kind> {
    static KINDS: LazyLock<FxHashMap<&str, Kind>> = LazyLock::new(|| {
        KIND_WORDS.iter().flat_map(|&(kind, words)| words.split(' ').map(move |word| (word, kind))).collect()
    });
    KINDS.get(word).copied()
}

pub fn is_verb(word: &str) -> bool {
    kind_of_verb(&word.to_lowercase()).is_some()
}

/// The kind of an entry that starts with this verb.
pub fn kind_of_verb(verb: &str) -> Option<Kind> {
    Some(match verb {
        "fix" | "fixes" | "fixed" | "fixing" | "bugfix" => Kind::Fix,
        "add" | "adds" | "added" | "adding" | "new" | "introduce" | "introduces" | "introduced" | "implement"
        | "implements" | "implemented" | "support" | "supports" => Kind::Feature,
        "deprecate" | "deprecates" | "deprecated" | "deprecating" | "obsoleted" => Kind::Deprecation,
        "remove" | "removes" | "removed" | "drop" | "drops" | "dropped" => Kind::Removal,
        "bump" | "bumps" | "bumped" => Kind::Dependency,
        "document" | "documents" | "documented" => Kind::Docs,
        "refactor" | "refactors" | "refactored" | "cleanup" => Kind::Cleanup,
        "optimize" | "optimized" | "optimise" | "optimised" | "speed" | "faster" => Kind::Performance,
        "change" | "changes" | "changed" | "rename" | "renames" | "renamed" | "update" | "updates" | "updated"
        | "upgrade" | "upgraded" | "improve" | "improves" | "improved" | "revert" | "reverts" | "reverted" => {
            Kind::Change
        }
        _ => return None,
    })
}
