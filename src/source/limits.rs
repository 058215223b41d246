//! The most that is read. Each limit is well above what users bring, and docs/offline.md states it.

const MIB: u64 = 1 << 20;

/// One YAML or JSON file, or one page of a list.
pub const FILE_BYTES: u64 = 1024 * MIB;
/// All that one compressed input expands to.
pub const EXPANDED_BYTES: u64 = 100 * 1024 * MIB;
/// One catalog as catalogd serves it, uncompressed.
pub const SERVED_BYTES: u64 = 8 * 1024 * MIB;
/// One layer of an image, compressed or expanded.
pub const LAYER_BYTES: u64 = 8 * 1024 * MIB;
/// All that is kept in memory for later while archives are streamed.
pub const DEFERRED_BYTES: u64 = 2048 * MIB;
/// One document of a catalog, or all that the anchors of any document name.
pub const DOCUMENT_BYTES: usize = 64 << 20;
pub const DOCUMENT_VALUES: usize = 2_000_000;
/// Nesting, which the reader follows on the stack.
pub const DEPTH: usize = 100;
/// The values that the aliases of one YAML document may stand for. opm's limit is about the same.
pub const ALIASED_VALUES: usize = 400_000;
/// Outside catalogs, how many times its own size the aliases of a document may stand for.
pub const ALIAS_FACTOR: usize = 4;
/// The catalog cache on disk.
pub const CACHE_BYTES: u64 = 256 * MIB;
/// The end of a log that is kept.
pub const LOG_TAIL_BYTES: usize = 16 * 1024;

/// How much of the end of a log file is searched for OLM's failed syncs.
pub const LOG_SCAN_BYTES: u64 = 4 * 1024 * 1024;

/// `64 MiB`, `1 GiB`.
pub fn size(bytes: u64) -> String {
    match bytes / MIB {
        mebibytes @ ..1024 => format!("{mebibytes} MiB"),
        mebibytes => format!("{} GiB", mebibytes / 1024),
    }
}
