//! Catalog content on disk, by the digests of the images that serve it.
//!
//! A cache only saves time, so every failure here is a miss and none is an error.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::PathBuf;
use std::time::SystemTime;

use sha2::{Digest, Sha256};

use super::limits;
use crate::model::{Backing, CatalogSource, ClusterCatalog, Pod};

/// Part of every key. Raise it when the entry for the same catalog would differ.
const FORMAT: &str = "2";
const CHECKSUM_BYTES: usize = 4;

pub struct Cache {
    folder: PathBuf,
    most_bytes: u64,
}

impl Cache {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder, most_bytes: limits::CACHE_BYTES }
    }

    /// `None` unless images alone decide what the pod serves.
    pub fn key(catalog: &CatalogSource, pod: &Pod) -> Option<String> {
        if catalog.backing() != Some(Backing::Image) || !catalog.spec.address.is_empty() {
            return None;
        }
        // With `extractContent` the catalog's image is an init container's, and arguments say
        // which folder of it is served.
        let mut words = vec![FORMAT];
        for container in pod.spec.all_containers() {
            let status = pod.container_statuses().find(|status| status.name == container.name)?;
            words.push(status.image_id.split_once("sha256:")?.1);
            words.extend(container.command.iter().chain(&container.args).map(|word| &**word));
        }
        (words.len() > 1).then(|| hash(&words))
    }

    pub fn key_of_cluster_catalog(catalog: &ClusterCatalog) -> Option<String> {
        Some(hash(&[FORMAT, "catalogd", catalog.digest()?]))
    }

    /// The entry holds this program's own structs, so another version of it has another key.
    pub fn key_of_image(digest: &str) -> String {
        hash(&[FORMAT, "image", env!("CARGO_PKG_VERSION"), digest])
    }

    pub fn load(&self, key: &str) -> Option<Vec<u8>> {
        let path = self.folder.join(key);
        let (mut file, mut expected, mut content) =
            (File::open(&path).ok()?, [0; CHECKSUM_BYTES], Vec::new());
        file.read_exact(&mut expected).and_then(|()| file.read_to_end(&mut content)).ok()?;
        if expected != checksum(key, &content) {
            return None;
        }
        // Eviction goes by this time.
        let _ =
            File::options().write(true).open(path).and_then(|f| f.set_modified(SystemTime::now()));
        Some(content)
    }

    pub fn store(&self, key: &str, content: &[u8]) {
        let _ = self.write(key, content).and_then(|()| self.evict());
    }

    /// The rename is atomic, so a concurrent run reads a whole file or none.
    fn write(&self, key: &str, content: &[u8]) -> io::Result<()> {
        fs::create_dir_all(&self.folder)?;
        let mut file = tempfile::NamedTempFile::new_in(&self.folder)?;
        file.write_all(&checksum(key, content))?;
        file.write_all(content)?;
        file.persist(self.folder.join(key))?;
        Ok(())
    }

    /// Removes the files used longest ago until the rest fit.
    fn evict(&self) -> io::Result<()> {
        let files = fs::read_dir(&self.folder)?.flatten().filter_map(|entry| {
            let metadata = entry.metadata().ok()?;
            Some((metadata.modified().ok()?, metadata.len(), entry.path()))
        });
        let mut files: Vec<_> = files.collect();
        files.sort();
        let mut total = 0;
        for (_, bytes, path) in files.into_iter().rev() {
            total += bytes;
            if total > self.most_bytes {
                let _ = fs::remove_file(path);
            }
        }
        Ok(())
    }
}

fn hash(words: &[&str]) -> String {
    Sha256::digest(words.join("\0")).iter().map(|byte| format!("{byte:02x}")).collect()
}

fn checksum(key: &str, content: &[u8]) -> [u8; CHECKSUM_BYTES] {
    let mut crc = flate2::Crc::new();
    crc.update(key.as_bytes());
    crc.update(content);
    crc.sum().to_le_bytes()
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn the_file_used_longest_ago_goes_first() {
        let folder = tempfile::tempdir().unwrap();
        let cache = Cache { folder: folder.path().into(), most_bytes: 2 * CHECKSUM_BYTES as u64 };
        for (key, age) in [("a", 20), ("b", 10)] {
            cache.store(key, &[]);
            let file = File::options().write(true).open(folder.path().join(key)).unwrap();
            file.set_modified(SystemTime::now() - Duration::from_secs(age)).unwrap();
        }
        assert!(cache.load("a").is_some());
        cache.store("c", &[]);
        assert_eq!(["a", "b", "c"].map(|key| cache.load(key).is_some()), [true, false, true]);
    }
}
