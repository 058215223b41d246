//! Finds the file and line of what a problem is about.

use std::collections::HashMap;

use super::Problem;
use crate::catalog::blobs::{Blobs, Place};

type ByPackageAndName<Lines> = HashMap<(String, String), (Place, Lines)>;

/// Of two blobs with one name the first counts, as in the catalog that is made of them.
#[derive(Default)]
pub struct Places {
    packages: HashMap<String, Place>,
    /// With the line of each entry.
    channels: ByPackageAndName<Vec<(String, u32)>>,
    /// With the line of each property.
    bundles: ByPackageAndName<Vec<u32>>,
}

impl Places {
    pub fn of(blobs: &Blobs) -> Self {
        let mut places = Self::default();
        for blob in blobs.packages.iter().rev() {
            places.packages.insert(blob.name.clone(), blob.place.clone());
        }
        for blob in blobs.channels.iter().rev() {
            let lines = blob.entries.iter().map(|(line, entry)| (entry.name.clone(), *line));
            let key = (blob.package.clone(), blob.name.clone());
            places.channels.insert(key, (blob.place.clone(), lines.collect()));
        }
        for blob in blobs.bundles.iter().rev() {
            let key = (blob.package.clone(), blob.bundle.name.clone());
            places.bundles.insert(key, (blob.place.clone(), blob.property_lines.clone()));
        }
        places
    }

    pub fn locate(&self, problem: Problem) -> Problem {
        Problem { place: self.find(&problem), ..problem }
    }

    /// The narrowest of entry, channel, property, bundle and package that exists.
    fn find(&self, problem: &Problem) -> Option<Place> {
        let package = problem.package.as_ref()?;
        let key = |name: &String| (package.clone(), name.clone());
        let bundle = problem.bundles.first();
        let narrow = match &problem.channel {
            Some(channel) => self.channels.get(&key(channel)).map(|(place, entries)| {
                let entry = entries.iter().find(|(name, _)| Some(name) == bundle);
                place.at(entry.map_or(place.line, |(_, line)| *line))
            }),
            None => bundle.and_then(|name| self.bundles.get(&key(name))).map(|(place, lines)| {
                place.at(*problem.property.and_then(|at| lines.get(at)).unwrap_or(&place.line))
            }),
        };
        narrow.or_else(|| self.packages.get(package).cloned())
    }
}
