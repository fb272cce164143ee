//! What SemVer's numbers promise.

use super::Version;

impl Version {
    /// Whether the first numbers that are not 0 differ, as from 1.4 to 2.0 or from 0.8 to 0.9. A year promises nothing.
    pub fn is_incompatible_with(&self, other: &Self) -> bool {
        let is_by_year = self.is_calendar() && other.is_calendar();
        !is_by_year && self.compatible_part().zip(other.compatible_part()).is_some_and(|(own, other)| own != other)
    }

    fn compatible_part(&self) -> Option<&str> {
        let series = self.series.as_deref()?;
        match series.split_once('.')? {
            ("0", "0") => Some(self.base_key()),
            ("0", _) => Some(series),
            (major, _) => Some(major),
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::version::{Scheme, Version};

    #[test]
    fn the_first_number_that_is_not_0_decides() {
        let is_incompatible = |step: &str| {
            let ends = Vec::from_iter(step.split('>').map(|end| Version::parse(end, Scheme::Semantic).unwrap()));
            ends[0].is_incompatible_with(&ends[1])
        };
        for step in ["1.4>2.0", "2.0>1.4", "0.8.1>0.9.0", "0.0.1>0.0.2", "0.9>1.0", "1.9>2.0-rc1"] {
            assert!(is_incompatible(step), "{step}");
        }
        for step in ["1.4>1.9", "0.8.1>0.8.9", "2.0-rc1>2.0", "2023.1>2024.2", "1.0>Unreleased"] {
            assert!(!is_incompatible(step), "{step}");
        }
    }
}
