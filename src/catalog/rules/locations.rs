//! Finds the file and line of what a problem is about.

use std::collections::HashMap;

use super::Problem;
use crate::catalog::Location;
use crate::catalog::blobs::Blobs;

type ByPackageAndName<Lines> = HashMap<(String, String), (Location, Lines)>;

/// Of two blobs with one name the first counts, as in the catalog that is made of them.
#[derive(Default)]
pub struct Locations {
    packages: HashMap<String, Location>,
    /// With the line of each entry.
    channels: ByPackageAndName<Vec<(String, u32)>>,
    /// With the line of each property.
    bundles: ByPackageAndName<Vec<u32>>,
}

impl Locations {
    pub fn of(blobs: &Blobs) -> Self {
        let mut locations = Self::default();
        for blob in blobs.packages.iter().rev() {
            locations.packages.insert(blob.name.clone(), blob.location.clone());
        }
        for blob in blobs.channels.iter().rev() {
            let lines = blob.entries.iter().map(|(line, entry)| (entry.name.clone(), *line));
            let key = (blob.package.clone(), blob.name.clone());
            locations.channels.insert(key, (blob.location.clone(), lines.collect()));
        }
        for blob in blobs.bundles.iter().rev() {
            let key = (blob.package.clone(), blob.bundle.name.clone());
            locations.bundles.insert(key, (blob.location.clone(), blob.property_lines.clone()));
        }
        locations
    }

    pub fn locate(&self, problem: Problem) -> Problem {
        Problem { location: self.find(&problem), ..problem }
    }

    /// The narrowest of entry, channel, property, bundle and package that exists.
    fn find(&self, problem: &Problem) -> Option<Location> {
        let package = problem.package.as_ref()?;
        let key = |name: &String| (package.clone(), name.clone());
        let bundle = problem.bundles.first();
        let narrow = match &problem.channel {
            Some(channel) => self.channels.get(&key(channel)).map(|(location, entries)| {
                let entry = entries.iter().find(|(name, _)| Some(name) == bundle);
                location.at(entry.map_or(location.line, |(_, line)| *line))
            }),
            None => {
                bundle.and_then(|name| self.bundles.get(&key(name))).map(|(location, lines)| {
                    location.at(*problem
                        .property
                        .and_then(|at| lines.get(at))
                        .unwrap_or(&location.line))
                })
            }
        };
        narrow.or_else(|| self.packages.get(package).cloned())
    }
}
