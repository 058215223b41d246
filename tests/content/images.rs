//! The content of catalog images: layers, labels and indexes.

use ruzstd::encoding::{CompressionLevel, compress_to_vec};
use serde_json::json;

use crate::oci::{CONFIGS, Home, Images, digest, fbc, gzip, tar};
use crate::support::{cluster, installed, lines, package};

const LIST: &str = "packages -o name --image oci:image";

fn names(layers: &[Vec<u8>]) -> String {
    Home::with_layout(&Images::of_layers(layers)).names(LIST)
}

#[test]
fn upper_layers_replace_and_delete_what_is_below() {
    let [a, b, c, d] = ["a", "b", "c", "d"].map(fbc);
    let base = tar(&[("./configs/a/x.json", &a), ("configs/b/x.json", &b), ("etc/c.json", &c)]);
    let under = |files: &[(&str, &str)]| names(&[base.clone(), gzip(&tar(files))]);
    assert_eq!(under(&[("configs/", ""), ("configs/c.json", &c)]), "a b c");
    assert_eq!(under(&[("configs/a/x.json", &c)]), "b c");
    assert_eq!(under(&[("configs/a/.wh.x.json", "")]), "b");
    assert_eq!(under(&[("configs/.wh.b", "")]), "a");
    assert_eq!(under(&[("configs/b", &c)]), "a c");
    assert_eq!(under(&[("configs/a/x.json/", ""), ("configs/a/x.json/y", &c)]), "b c");
    // A whiteout spares its own layer, wherever it stands there.
    assert_eq!(
        under(&[("configs/a/y", &c), ("configs/a/.wh..wh..opq", ""), ("configs/a/z", &d)]),
        "b c d"
    );
    assert_eq!(under(&[("configs/c", &c), ("configs/c", &d)]), "a b d");
    assert_eq!(under(&[("configs/.indexignore", "a\nREADME"), ("configs/README", "{ text")]), "b");
    assert_eq!(under(&[("configs-old/c", &c), ("etc/.wh..wh..opq", "")]), "a b");
}

#[test]
fn lower_layers_are_read_unless_they_cannot_add_anything() {
    let base = tar(&[("configs/a", &fbc("a"))]);
    let without_base = |marker: &str| {
        let mut images =
            Images::of_layers(&[base.clone(), tar(&[(marker, ""), ("configs/b", &fbc("b"))])]);
        images.blobs.remove(&digest(&base));
        Home::with_layout(&images)
    };
    for marker in ["configs/.wh..wh..opq", ".wh.configs", ".wh..wh..opq"] {
        assert_eq!(without_base(marker).names(LIST), "b");
    }
    without_base("configs/").refuses(LIST, "layer 1 of 2: there is no file");
}

#[test]
fn zstd_frames_gzip_members_and_large_files_are_streamed() {
    let large = " ".repeat(100) + &fbc("b") + &"\n".repeat(9 << 20);
    assert_eq!(names(&[tar(&[("configs/b", &large), ("configs/c", &fbc("c"))])]), "b c");

    let archive = tar(&[("configs/a", &fbc("a")), ("configs/b", &fbc("b"))]);
    let (start, end) = archive.split_at(700);
    let frame = |bytes: &[u8]| compress_to_vec(bytes, CompressionLevel::Fastest);
    let skippable = vec![0x50, 0x2a, 0x4d, 0x18, 2, 0, 0, 0, 7, 7];
    assert_eq!(names(&[[frame(start), skippable.clone(), frame(end), skippable].concat()]), "a b");
    assert_eq!(names(&[[gzip(start), gzip(end)].concat()]), "a b");
}

#[test]
fn no_name_in_a_layer_leads_to_a_file_of_this_machine() {
    let layer = tar(&[("../../escaped", "x"), ("configs/../../../configs/a", &fbc("a"))]);
    let home = Home::with_layout(&Images::of_layers(&[layer]));
    assert_eq!(home.names(LIST), "a");
    let written = walkdir::WalkDir::new(&home.0)
        .into_iter()
        .flatten()
        .filter(|entry| entry.file_type().is_file());
    assert_eq!(
        written.filter(|file| !file.path().starts_with(home.0.path().join("image"))).count(),
        home.cached()
    );

    let linked =
        Home::with_layout(&Images::of_layers(&[tar(&[("configs/a -> ../mine.json", "")])]));
    linked.write("mine.json", fbc("mine"));
    linked.refuses(LIST, "a:1: ");
    Home::with_layout(&Images::of_layers(&[tar(&[("configs -> /srv", "")])]))
        .refuses(LIST, "/configs is a link");

    let mut images = Images::of_packages(&["a"]);
    images.tags.get_mut("v1").unwrap()["digest"] = "sha256:../../../mine.json".into();
    Home::with_layout(&images).refuses(LIST, "is no SHA-256 or SHA-512 digest");
}

#[test]
fn damaged_and_oversized_layers_are_refused() {
    let refused = |layer: Vec<u8>, cause| {
        Home::with_layout(&Images::of_layers(&[layer])).refuses(LIST, cause)
    };
    let archive = tar(&[("configs/a", &fbc("a"))]);
    refused(archive[..600].to_vec(), "no valid tar archive");
    refused(gzip(&archive)[..60].to_vec(), "no valid tar archive");
    refused(tar(&[("srv/a", "")]), "it has no folder /configs");
    let header = |kind, size| {
        let mut header = tar::Header::new_gnu();
        header.set_path("big").unwrap();
        header.set_entry_type(kind);
        header.set_size(size);
        header.set_cksum();
        header.as_bytes().to_vec()
    };
    refused(header(tar::EntryType::Regular, 9 << 30), "past the limit of 8 GiB");
    refused(
        [header(tar::EntryType::GNULongName, 1 << 30), vec![b'a'; 2 << 20]].concat(),
        "a header is too large",
    );
}

#[test]
fn an_image_that_is_no_file_based_catalog_is_named_for_what_it_is() {
    let prefix = "operators.operatorframework.io";
    for (labels, cause) in [
        (json!({format!("{prefix}.index.database.v1"): "/database/index.db"}), "SQLite catalog"),
        (json!({format!("{prefix}.bundle.package.v1"): "etcd"}), "a bundle of package etcd"),
        (json!(null), "lacks the label"),
    ] {
        let mut images = Images::default();
        let image = images.image("amd64", labels, &[]);
        images.tags.insert("v1".into(), image);
        let home = Home::with_layout(&images);
        home.refuses(LIST, cause);
        let probe = home.run("probe catalog --image oci:image --arch amd64 -o json");
        assert_eq!((probe.code, &probe.json()["layers"][2]["status"]), (1, &json!("broken")));
    }
    Home::new().refuses(LIST, "no OCI layout");
}

fn two_builds() -> Images {
    let mut images = Images::of_packages(&["old"]);
    let layers = [tar(&[("srv/catalog/a", &fbc("a"))])];
    let mut builds = ["unknown", "s390x", "arm64"]
        .map(|arch| images.image(arch, json!({CONFIGS: "srv/catalog/"}), &layers));
    builds[0]["platform"]["os"] = "unknown".into();
    let index = images.index(&builds);
    images.tags.insert("v2".into(), index);
    images
}

#[test]
fn a_tag_chooses_among_the_images_of_a_layout() {
    let home = Home::with_layout(&two_builds());
    home.refuses(LIST, "name one as oci:PATH:TAG (it has: v1 and v2)");
    home.refuses(&format!("{LIST}:v3"), "it has no tag v3");
    assert_eq!([":v1", ":v2"].map(|tag| home.names(&format!("{LIST}{tag}"))), ["old", "a"]);
}

#[test]
fn a_probe_compares_the_builds_with_the_nodes() {
    let home = Home::with_layout(&two_builds());
    let node = |name: &str, os: &str, arch: &str| {
        let labels = json!({"kubernetes.io/arch": arch, "kubernetes.io/os": os});
        json!({"apiVersion": "v1", "kind": "Node", "metadata": {"name": name, "labels": labels}})
    };
    let probe = |nodes| {
        let dump = cluster(&[("olm/index", 0, vec![])], nodes);
        home.run(&format!("probe catalog --image oci:image:v2 --from '{}'", dump.path().display()))
    };
    assert_eq!(probe(vec![node("a", "linux", "arm64"), node("w", "windows", "amd64")]).code, 0);
    let mixed = probe(vec![node("a", "linux", "arm64"), node("b", "linux", "amd64")]);
    assert_eq!(mixed.code, 1);
    assert!(
        mixed.stdout.contains("built for arm64 and s390x, so its pod fails on amd64 nodes"),
        "{}",
        mixed.stdout
    );

    let alone = home.run("probe catalog --image oci:image:v2 -o json");
    assert_eq!((alone.code, &alone.json()["layers"][1]["status"]), (0, &json!("not-visible")));
    assert_eq!(home.run("probe catalog --image oci:image:v2 --arch aarch64 --package a").code, 0);
    assert_eq!(home.run("probe catalog --image oci:image:v2 --arch aarch64 --package b").code, 1);
}

#[test]
fn lint_and_a_probe_give_the_same_problems_from_the_cache() {
    let two_heads = lines(&package("app", &["1.0.0", "2.0.0"]));
    let home =
        Home::with_layout(&Images::of_layers(&[tar(&[("configs/app/catalog.json", &two_heads)])]));
    let [first, second] = [(); 2].map(|()| home.run("lint oci:image -o json"));
    assert_eq!((first.code, home.cached(), &first.stdout), (1, 1, &second.stdout));
    assert_eq!(first.json()["problems"][0]["file"], "app/catalog.json");
    let probe = home.run("probe catalog --image oci:image --arch amd64");
    assert_eq!(probe.code, 1);
    insta::assert_snapshot!(probe.stdout);
}

#[test]
fn an_image_stands_in_wherever_content_is_named() {
    let newer = lines(&package("app", &["1.0.0", "2.0.0; replaces 1.0.0"]));
    let home = Home::with_layout(&Images::of_layers(&[tar(&[("configs/app", &newer)])]));
    let dump = cluster(
        &[("olm/index", 0, package("app", &["1.0.0"]))],
        installed("team/app", "olm/index", "stable", "1.0.0"),
    );
    let from = format!("--from '{}' --catalog olm/index=oci:image", dump.path().display());
    for words in
        ["graph app --dir oci:image", "graph app --image oci://image", &format!("graph app {from}")]
    {
        assert!(home.run(words).stdout.contains("2.0.0"), "{words}");
    }
    home.write("new.json", fbc("other"));
    assert_eq!(
        home.run("lint new.json --against oci:image -o json").json()["problems"][0]["code"],
        "package-removed"
    );
}
