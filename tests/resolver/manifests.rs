//! Reading manifests.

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

fn mistakes(text: &str) -> Vec<String> {
    let manifests = parse("f", text.as_bytes(), "default").unwrap();
    let mistakes = manifests.into_iter().flat_map(|manifest| manifest.mistakes);
    mistakes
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
        let manifests = parse("f", text.as_bytes(), "default").unwrap();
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
fn a_template_is_refused_with_advice() {
    let template = SUBSCRIPTION.replace("spec:", "{{- if .Values.enabled }}\nspec:");
    let error = parse("f", template.as_bytes(), "default").unwrap_err().to_string();
    assert!(error.contains("at line") && error.contains("helm template"), "{error}");
}
