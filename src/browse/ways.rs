//! How each OLM moves through a channel. v0 goes by the order of the edges, v1 by versions.

use crate::catalog::{Channel, Entry, Package};
use crate::model::{CatalogFilter, Gates, InstalledBundle};
use crate::resolver::extension::Wish;

#[derive(Clone, Copy)]
pub struct Ways<'a> {
    pub package: &'a Package,
    pub channel: &'a Channel,
    /// Set for OLM v1.
    pub gates: Option<Gates>,
}

impl<'a> Ways<'a> {
    /// What a first install gets. Only v0 can have several, and then installs none.
    pub fn heads(self) -> Vec<&'a Entry> {
        match self.gates {
            None => self.channel.heads(),
            Some(_) => self.best(None, "").into_iter().collect(),
        }
    }

    /// Why OLM cannot use the channel. v1 takes any.
    pub fn fault(self) -> Option<String> {
        self.channel.order().err().filter(|_| self.gates.is_none()).map(|error| error.to_string())
    }

    /// The upgrades from a bundle, one after another. Only v1 has a `range` that they must stay in.
    pub fn hops(self, name: &str, version: &str, range: &str) -> Vec<&'a Entry> {
        if self.gates.is_none() {
            return self.package.hops(self.channel, name, version).unwrap_or_default();
        }
        let mut hops: Vec<&Entry> = Vec::new();
        let mut at = (name, version);
        while let Some(next) =
            self.best(Some(at), range).filter(|next| next.name != name && !hops.contains(next))
        {
            at = (&next.name, self.package.version_text(&next.name));
            hops.push(next);
        }
        hops
    }

    /// The bundle that OLM v1 takes in this channel.
    pub fn best(self, installed: Option<(&str, &str)>, range: &str) -> Option<&'a Entry> {
        let channels = vec![self.channel.name.clone()];
        let filter = CatalogFilter { channels, version: range.into(), ..CatalogFilter::default() };
        let installed = installed.map(|(name, version)| InstalledBundle {
            name: name.into(),
            version: version.into(),
            release: None,
        });
        let best =
            Wish::new(&filter, installed.as_ref(), self.gates?).ok()?.best(self.package).ok()?;
        self.channel.entry(&best.name)
    }
}
