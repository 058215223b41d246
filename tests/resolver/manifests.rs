//! Reading manifests.

use kubectl_olm::model::ManifestFiles;
use kubectl_olm::source::manifests::parse;

const SUBSCRIPTION: &str = "\
apiVersion: operators.coreos.com/v1alpha1
kind: Subscription
metadata:
  name: app
  namespace: team
spec:
  name: app
  channel: stable
  source: main
  sourceNamespace: olm
";

fn read(text: &str) -> ManifestFiles {
    let mut files = ManifestFiles::default();
    parse("f", text.as_bytes(), Some("default"), &mut files).unwrap();
    files
}

fn mistakes(text: &str) -> Vec<String> {
    let ManifestFiles { manifests, mistakes, .. } = read(text);
    let own = manifests.into_iter().flat_map(|manifest| manifest.mistakes);
    own.chain(mistakes.into_iter().map(|(_, mistake)| mistake))
        .map(|mistake| format!("{}: {}. {}", mistake.location, mistake.what, mistake.remedy))
        .collect()
}

#[test]
fn each_mistake_has_its_line() {
    assert_eq!(mistakes(SUBSCRIPTION), [""; 0]);
    assert_eq!(mistakes(&SUBSCRIPTION.replace("stable", "\"4.10\"")), [""; 0]);
    let slips = [
        ("stable", "4.10"),
        ("stable", "on"),
        ("stable", "[stable]"),
        ("channel", "chanel"),
        ("sourceNamespace", "sourcenamespace"),
        ("  source: main\n", ""),
        ("  channel", "channel"),
        ("v1alpha1", "v1"),
        ("operators.coreos", "operator.coreos"),
        ("Subscription", "subscription"),
        ("  name: app\n  namespace", "  namespace"),
        ("  channel: stable", "  config:\n    env:\n    - name: DEBUG\n      value: true"),
    ];
    let text = |(right, wrong): (&str, &str)| match wrong {
        "channel" => SUBSCRIPTION.replace("  channel: stable\n", "") + "channel: stable\n",
        _ => SUBSCRIPTION.replace(right, wrong),
    };
    insta::assert_snapshot!(slips.map(|slip| mistakes(&text(slip)).join(" | ")).join("\n"));
}

#[test]
fn takes_what_helm_and_kustomize_print() {
    let knative = SUBSCRIPTION.replace("operators.coreos.com/v1alpha1", "messaging.knative.dev/v1");
    let item = SUBSCRIPTION.replace('\n', "\n  ");
    let text = format!(
        "---\n# Source: chart/templates/empty.yaml\n---\n{knative}---\n{SUBSCRIPTION}---\n\
         apiVersion: v1\nkind: List\nitems:\n- {item}\n"
    );
    for text in [text.clone(), format!("\u{feff}{}", text.replace('\n', "\r\n"))] {
        let manifests = read(&text).manifests;
        assert_eq!(mistakes(&text), [""; 0]);
        let lines: Vec<_> =
            manifests.iter().map(|m| (m.location.line, m.location_of("channel").line)).collect();
        assert_eq!(lines, [(15, 22), (29, 36)]);
    }
}

#[test]
fn json_documents_have_lines_too() {
    let namespace =
        "{\"apiVersion\": \"v1\", \"kind\": \"Namespace\",\n\"metadata\": {\"name\": 7}}\n";
    let places = mistakes(&namespace.repeat(2)).into_iter().map(|mistake| mistake[..3].to_owned());
    assert_eq!(places.collect::<Vec<_>>(), ["f:2", "f:4"]);
}

#[test]
fn what_kubectl_refuses_is_a_mistake() {
    let with = |right: &str, wrong: &str| SUBSCRIPTION.replacen(right, wrong, 1);
    let files = [
        SUBSCRIPTION.repeat(2),
        format!("{SUBSCRIPTION}---\nNow apply it\n"),
        format!("{SUBSCRIPTION}---\nNote: apply it\n"),
        format!("```yaml\n{SUBSCRIPTION}```\n"),
        format!("{SUBSCRIPTION}---\napiVersion: v1\nmetadata: {{name: a}}\n"),
        format!("{SUBSCRIPTION}---\napiVersion: v1\nkind: [ConfigMap\n"),
        with("spec:", "Then the spec\nspec:"),
        with("kind: Subscription\n", ""),
        with("kind: Subscription", "kind: Operators"),
        with("name: app", "generateName: app-"),
        with("name: app", "name: My_App"),
        with("team", "team.a"),
        with("spec:", "  labels: {owner: a b}\nspec:"),
        with("spec:", "  annotations: {a/b/c: d}\nspec:"),
        with("channel: stable", "config: {resources: {limits: {cpu: 0.5, memory: 1GB}}}"),
        with("channel: stable", "config: {tolerations: [{kye: a}]}"),
    ];
    insta::assert_snapshot!(files.map(|text| mistakes(&text).join(" | ")).join("\n"));
    for sound in [
        format!("Warning: deprecated\n{SUBSCRIPTION}...\n{SUBSCRIPTION}---\n# The end\n"),
        with("name: app", "name: app.v2-a"),
        with("channel: stable", "config: {resources: {limits: {a: 1, b: '0.5', c: 1.5Gi, d: 5m}}}"),
        with("spec:", "  labels: {example.com/Owner: A_b, empty: ''}\nspec:"),
        with("kind: Subscription", "kind: InstallPlan"),
        "apiVersion: v1\nkind: Namespace\nname: a\npatch: '{}'\n".into(),
        "replicas: 2\n---\njust text\n".into(),
    ] {
        assert_eq!(mistakes(&sound), [""; 0], "{sound}");
    }
}

#[test]
fn a_templated_value_is_unknown() {
    for value in ["${CHANNEL}", "$(CHANNEL)", "'{{hub .channel hub}}'"] {
        let text = SUBSCRIPTION.replace("stable", value);
        let manifest = read(&text).manifests.remove(0);
        assert_eq!(manifest.unknown.as_deref(), Some("a template decides its spec.channel"));
        assert!(manifest.object.is_none() && manifest.mistakes.is_empty());
        assert_eq!(mistakes(&text.replace("source:", "sorce:")).len(), 1);
    }
    let incidental = format!("{SUBSCRIPTION}  config: {{env: [{{name: A, value: $(B)}}]}}\n");
    assert!(read(&incidental).manifests[0].object.is_some());

    let files = read(&SUBSCRIPTION.replace("spec:", "{{- if .Values.enabled }}\nspec:"));
    assert!(files.manifests.is_empty());
    assert!(files.unrendered[0].to_string().contains("helm template"));
}

fn indented(text: &str, by: usize) -> String {
    text.trim_end().replace('\n', &format!("\n{:by$}", "")) + "\n"
}

/// Each object with its line, and what is known of it.
fn found(text: &str) -> String {
    let files = read(text);
    let objects = files.manifests.iter().map(|manifest| {
        let channel = manifest.subscription().map(|one| one.spec.channel.as_str());
        let state = manifest.unknown.as_deref().or(channel).unwrap_or_default();
        format!("{}@{} {state}", manifest.reference, manifest.location_of("channel").line)
    });
    let gaps = files.unrendered.iter().map(ToString::to_string);
    let words: Vec<String> = objects.chain(gaps).chain(mistakes(text)).collect();
    words.iter().map(|word| word.trim_end()).collect::<Vec<_>>().join(" | ")
}

#[test]
fn objects_are_found_in_their_wrappers() {
    let head = |group: &str, kind: &str| {
        format!("apiVersion: {group}/v1\nkind: {kind}\nmetadata: {{name: w}}\n")
    };
    let acm = |kind| head("policy.open-cluster-management.io", kind) + "spec:\n";
    let wanted = |compliance: &str, object: &str| {
        format!("- complianceType: {compliance}\n  objectDefinition:\n    {}", indented(object, 4))
    };
    let configuration = |field: &str, templates: &str| {
        format!("{}  {field}\n    {}", acm("ConfigurationPolicy"), indented(templates, 4))
    };
    let must = |object: &str| configuration("object-templates:", &wanted("musthave", object));
    let raw = |text: &str| configuration("object-templates-raw: |", text);
    let template = |parameters: &str| {
        let object = SUBSCRIPTION.replace("stable", "v${V}").replace("team", "${{NS}}");
        let head = head("template.openshift.io", "Template");
        format!("{head}objects:\n- {}parameters: {parameters}\n", indented(&object, 2))
    };
    let operator = |more: &str, rest: &str| {
        let fields = format!("name: app, namespace: team, channel: fast{more}");
        format!("{}  subscription: {{{fields}}}\n{rest}", acm("OperatorPolicy"))
    };
    let source = ", source: main, sourceNamespace: olm";
    let homeless = SUBSCRIPTION.replace("  namespace: team\n", "");
    let hive = head("hive.openshift.io", "SelectorSyncSet");
    let cases = [
        (
            "policy",
            acm("Policy")
                + "  policy-templates:\n  "
                + &indented(&wanted("musthave", &must(SUBSCRIPTION)), 2),
        ),
        ("forbidden", configuration("object-templates:", &wanted("mustnothave", SUBSCRIPTION))),
        ("partial", must(&SUBSCRIPTION.replace("  source: main\n", ""))),
        ("status only", must(&SUBSCRIPTION.replace("spec:", "status:"))),
        ("one namespace", must(&homeless) + "  namespaceSelector: {include: [other]}\n"),
        ("many namespaces", must(&homeless) + "  namespaceSelector: {include: ['a-*']}\n"),
        ("raw", raw(&wanted("musthave", SUBSCRIPTION))),
        ("raw template", raw(&format!("{{{{ if .x }}}}\n{}", wanted("musthave", SUBSCRIPTION)))),
        ("defaults", template("[{name: V, value: '4.10'}, {name: NS, value: other}]")),
        ("no default", template("[{name: V, required: true}, {name: NS, value: other}]")),
        ("syncset", format!("{hive}spec:\n  resources:\n  - {}", indented(SUBSCRIPTION, 4))),
        ("operator", operator(source, "")),
        ("own group", operator(source, "  operatorGroup: {name: g, namespace: other}\n")),
        ("no source", operator("", "")),
        ("approval", operator(&format!("{source}, installPlanApproval: Manual"), "")),
    ];
    let lines = cases.map(|(name, text)| format!("{name}: {}", found(&text)));
    insta::assert_snapshot!(lines.join("\n"));
}
