//! CRDs: what keeps a plan from updating one, and what rewriting its objects does to them.

use std::collections::{BTreeMap, BTreeSet};

use super::simulator::Simulator;
use super::{Assumption, ClusterChange, Unknown};
use crate::catalog::requirement::Provider;
use crate::model::{Crd, Csv, Key, Kind, Lookup, Need, ObjectRef, Target};
use crate::resolver::Install;

/// The versions that a bundle serves, by CRD.
type Served = BTreeMap<String, BTreeSet<String>>;

impl Simulator<'_> {
    /// A list of CRDs has only their metadata, so a CRD from one is asked for by name.
    pub fn crd(&self, name: &str) -> Lookup<Crd> {
        match self.objects().crds.get("", name) {
            Lookup::Found(crd)
                if crd.spec != Default::default() || crd.status != Default::default() =>
            {
                Lookup::Found(crd.clone())
            }
            Lookup::Absent => Lookup::Absent,
            Lookup::Found(_) | Lookup::Unknown => {
                self.reader.need(Need::Object(ObjectRef::new(Kind::Crd, "", name)));
                Lookup::Unknown
            }
        }
    }

    /// `crd.SafeStorageVersionUpgrade`. The error is the plan's, with the name of the CRD.
    pub fn apply_crds(
        &mut self,
        namespace: &str,
        install: &Install,
    ) -> Result<(), (String, String)> {
        let Some(csv) = self.get::<Csv>(&Key::new(namespace, &install.csv)) else { return Ok(()) };
        let old = self.objects().csvs.get(namespace, &csv.spec.replaces).found().cloned();
        let Some(served) = self.served(&csv, install) else { return Ok(()) };
        for (name, versions) in served {
            let stored = match (self.new_crds.get(&name), self.crd(&name)) {
                (Some(version), _) => vec![version.clone()],
                (None, Lookup::Found(crd)) => {
                    self.assume(Assumption::ResourcesFit(install.csv.clone()));
                    crd.status.stored_versions
                }
                (None, Lookup::Unknown) if old.is_some() => {
                    let had = old
                        .iter()
                        .flat_map(|old| &old.spec.crds.owned)
                        .filter(|one| one.name == name);
                    match had.clone().all(|one| versions.contains(&one.version)) {
                        true => self.assume(Assumption::ResourcesFit(install.csv.clone())),
                        false => {
                            self.unknown(Unknown::Object(ObjectRef::new(Kind::Crd, "", &name)))
                        }
                    }
                    continue;
                }
                (None, _) => {
                    // Of several versions, a catalog does not say which is stored.
                    let only = versions.first().filter(|_| versions.len() == 1);
                    self.new_crds.insert(name, only.cloned().unwrap_or_default());
                    continue;
                }
            };
            if let Some(dropped) =
                stored.iter().find(|one| !one.is_empty() && !versions.contains(*one))
            {
                let error = format!(
                    "risk of data loss updating \"{name}\": new CRD removes version {dropped} that is \
                     listed as a stored version on the existing CRD"
                );
                return Err((name, error));
            }
        }
        Ok(())
    }

    /// A catalog lists every version of a bundle's CRDs, and its CSV may name only some.
    fn served(&self, csv: &Csv, install: &Install) -> Option<Served> {
        let bundle = self.bundle(install)?;
        let mut served = Served::new();
        for api in Provider::of(&install.package, &bundle).apis {
            let mut crds = csv.spec.crds.owned.iter();
            if let Some(crd) = crds.find(|crd| crd.kind == api.kind && crd.api_group() == api.group)
            {
                served.entry(crd.name.clone()).or_default().insert(api.version);
            }
        }
        Some(served)
    }

    /// Any write stores a custom resource in the storage version, which prunes the fields it lacks.
    pub fn rewrite_resources(&mut self, target: &Target) {
        let name = target.resource();
        let group = name.split_once('.').map_or("", |(_, group)| group);
        if !group.contains('.') || group.ends_with(".k8s.io") {
            return;
        }
        let pruned = match self.crd(&name) {
            Lookup::Found(crd) => crd.fields_lost_on_rewrite(),
            Lookup::Absent | Lookup::Unknown => None,
        };
        if pruned.is_none() {
            self.unknown(Unknown::Schemas(name));
        }
        self.record(ClusterChange::ResourcesRewritten {
            target: target.clone(),
            pruned: pruned.unwrap_or_default(),
        });
    }
}
