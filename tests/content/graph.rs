//! `graph`.

use serde_json::json;

use crate::support::*;

#[test]
fn the_three_drawings() {
    for format in ["text", "mermaid", "dot"] {
        let words =
            format!("graph queue-operator --dir examples/catalog --installed 1.0.0 -o {format}");
        insta::assert_snapshot!(format, run(project(), &words).stdout);
    }
}

#[test]
fn a_long_channel_is_folded_around_the_path() {
    let entry = |n: usize| match n {
        0 => "1.0.0".to_owned(),
        _ => format!(
            "1.{n}.0; replaces 1.{}.0; range >=1.{}.0 <1.{n}.0",
            n - 1,
            n.saturating_sub(50)
        ),
    };
    let entries: Vec<String> = (0..150).map(entry).collect();
    let root = catalog(&package("app", &entries.iter().map(String::as_str).collect::<Vec<_>>()));
    let draw = |flags| {
        run(&root, &format!("graph app --dir . --source olm/main --installed 1.20.0 {flags}"))
            .stdout
    };
    insta::assert_snapshot!(draw(""));
    assert!(draw("-o dot").matches(" -> ").count() < 30);
    assert_eq!(draw("-o dot").matches("penwidth=3").count(), 3);
    assert_eq!(draw("--full").lines().filter(|line| line.contains("● 1.")).count(), 149);
}

#[test]
fn subscriptions_choose_the_catalog_and_channel_and_mark_their_versions() {
    let mut blobs = package("app", &["1.0.0", "1.1.0; replaces 1.0.0", "2.0.0; replaces 1.1.0"]);
    blobs.push(channel("app", "fast", &["1.1.0; range >=0.9.0 <1.1.0", "2.0.0; replaces 1.1.0"]));
    let objects = [
        installed("a/app", "olm/second", "fast", "0.9.5"),
        installed("b/app", "olm/second", "fast", "0.1.0"),
        installed("c/app", "olm/second", "stable", "1.1.0"),
    ];
    let catalogs = [("olm/first", 9, package("app", &["3.0.0"])), ("olm/second", 0, blobs)];
    let dump = cluster(&catalogs, objects.concat());
    insta::assert_snapshot!(run(&dump, "graph app --from .").stdout);
    let graph = run(&dump, "graph app --from . -n c -o json").json();
    assert_eq!(graph["channel"], "stable");
    let expected = json!([{
        "csv": "app.v1.1.0", "subscriptions": ["c/app"], "followingAnother": [],
        "path": ["app.v2.0.0"], "reachesHead": true,
    }]);
    assert_eq!(graph["installed"], expected);
}

#[test]
fn a_channel_that_olm_cannot_use_is_drawn_with_the_cause() {
    let root =
        catalog(&package("app", &["1.0.0", "1.1.0; replaces 1.0.0", "2.0.0; replaces 1.0.0"]));
    insta::assert_snapshot!(run(&root, "graph app --dir . --source olm/main").stdout);
}

#[test]
fn text_from_a_catalog_stays_text() {
    let root = catalog(&package("app", &["1\"]<b>`\\\u{1b}[2J\n%%"]));
    let draw = |format| run(&root, &format!("graph app --dir . -o {format}")).stdout;
    assert!(draw("text").contains("● 1\"]<b>`\\ %%"));
    assert!(draw("dot").contains(r#"label="1\"]<b>`\\ %%\nhead""#));
    assert!(draw("mermaid").contains(r#"("1#34;#93;#60;b#62;#96;#92; #37;#37;<br>head")"#));
}

#[test]
fn any_edges_at_all_can_be_drawn_with_each_entry_once() {
    use kubectl_olm::model::{Key, Reader};
    use kubectl_olm::render::{Page, content::graph as draw};
    use kubectl_olm::views::{self, CatalogSet, graph};

    let mut random = fastrand::Rng::with_seed(6);
    for _ in 0..200 {
        let size = random.usize(1..30);
        let entry = |n: usize| {
            let edges = ["replaces 1.@.0", "skips 1.@.0", "range <1.@.0"].map(|edge| {
                let target =
                    if random.u8(..5) == 0 { random.usize(..size) } else { n.saturating_sub(1) };
                random.bool().then(|| format!("; {}", edge.replace('@', &target.to_string())))
            });
            format!("1.{n}.0{}", edges.into_iter().flatten().collect::<String>())
        };
        let entries: Vec<String> = (0..size).map(entry).collect();
        let blobs = package("app", &entries.iter().map(String::as_str).collect::<Vec<_>>());
        let content = kubectl_olm::source::fbc::load_folder(catalog(&blobs).path()).unwrap();
        let snapshot = views::snapshot_of(Key::new("olm", "main"), content, false);
        let reader = Reader::new(&snapshot);
        let query = graph::GraphQuery { package: "app", channel: None, installed: Some("1.0.0") };
        let graph =
            graph::of(&CatalogSet::new(&reader, None, None, false).unwrap(), query).unwrap();
        for is_full in [false, true] {
            let layout = draw::GraphLayout::new(&graph, is_full);
            draw::terminal(&mut Page::new(80), &layout);
            let dot = draw::dot(&layout);
            let folded =
                |line: &str| line.split_once(" versions")?.0.rsplit("\\n").next()?.parse().ok();
            let boxes = dot.lines().filter(|line| line.contains("fillcolor"));
            assert_eq!(
                boxes.map(|line| folded(line).unwrap_or(1)).sum::<usize>(),
                size,
                "{entries:?}"
            );
        }
    }
}
