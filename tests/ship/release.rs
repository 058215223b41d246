//! The committed krew manifest. `packaging/test_release.py` tests the command that fills it.

use serde_json::Value;

use crate::sandbox::root;

#[test]
fn the_manifest_follows_cargo_toml_and_claims_no_checksum() {
    let text = std::fs::read_to_string(root().join("krew-manifest.yaml")).unwrap();
    let manifest: Value = serde_saphyr::from_str(&text).unwrap();
    let (tag, home) = (concat!("v", env!("CARGO_PKG_VERSION")), env!("CARGO_PKG_REPOSITORY"));
    let spec = &manifest["spec"];
    assert_eq!(manifest["metadata"]["name"], kubectl_olm::cli::NAME);
    assert_eq!([&spec["version"], &spec["homepage"]], [tag, home], "run packaging/release.py");
    let platforms = spec["platforms"].as_array().unwrap();
    assert_eq!(platforms.len(), 6);
    for platform in platforms {
        let uri = platform["uri"].as_str().unwrap();
        assert!(uri.starts_with(&format!("{home}/releases/download/{tag}/")), "{uri}");
        assert_eq!(platform["sha256"], "");
    }
}
