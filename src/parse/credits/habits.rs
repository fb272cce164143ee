//! What only a whole file shows: which repository is its own, and how it signs its entries.

use super::repository::{Links, Repository};
use super::signing::{Endings, Signing, for_each_block};
use crate::parse::outline::Block;

#[derive(Debug, Clone, Default)]
pub struct Habits {
    pub(super) repository: Option<Repository>,
    pub(super) signing: Signing,
}

impl Habits {
    pub fn of(blocks: &[Block]) -> Self {
        let (mut links, mut endings) = (Links::default(), Endings::default());
        for_each_block(blocks, &mut |block| if block.is_item() { endings.add(block) } else { links.add(block) });
        Self { repository: links.own_repository(endings.items()), signing: endings.signing(blocks) }
    }

    /// Takes the repository from the URL of one of its pages.
    pub fn at_page(self, url: Option<&str>) -> Self {
        Self { repository: url.and_then(Repository::at).or(self.repository), ..self }
    }
}
