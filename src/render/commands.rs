//! Actions as commands for a POSIX shell: real names, full resource names, everything quoted.

use std::borrow::Cow;
use std::fmt;

use serde::{Serialize, Serializer};
use serde_json::Value;

use crate::diagnosis::{Client, Command};
use crate::model::text::printable;
use crate::model::{Action, Kind, Look, ObjectRef, Patch, Show, Target, Until, Within, label_list};

/// Ends a here-document. No line of a manifest can be this alone: each has a key or is indented.
pub const END_OF_MANIFEST: &str = "EOF";

const TIMEOUT: &str = "--timeout=10m";

/// The CSV that OLM has chosen for a Subscription. It is written together with `installPlanRef`.
pub(super) const CHOSEN: &str = ".status.currentCSV";

impl fmt::Display for Command {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&lines(self).join("\n"))
    }
}

impl Serialize for Command {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// The lines of commands that are pasted together. They stop at the first that fails.
pub fn block(commands: &[Command]) -> Vec<String> {
    let only_looks = commands.iter().all(|command| matches!(command.action, Action::Look(_)));
    let chained = commands.iter().enumerate().flat_map(|(index, command)| {
        let mut lines = lines(command);
        let has_document = matches!(command.action, Action::Create { .. });
        let end = if has_document { lines.first_mut() } else { lines.last_mut() };
        if let Some(end) = end.filter(|_| index + 1 < commands.len() && !only_looks) {
            *end += " &&";
        }
        lines
    });
    chained.collect()
}

/// One line and the here-document of a manifest, or a few lines that stop at the first failure.
fn lines(Command { action, client }: &Command) -> Vec<String> {
    vec![match action {
        Action::Create { manifest, .. } => {
            let start = format!("{} <<'{END_OF_MANIFEST}'", run(client, &["create", "-f", "-"]));
            return [vec![start], yaml_lines(manifest), vec![END_OF_MANIFEST.into()]].concat();
        }
        Action::CreateFromSaved { saved, changes } => {
            format!(
                "{} | {}",
                edit_saved(client, &file_of(&saved.into()), changes),
                run(client, &["create", "-f", "-"])
            )
        }
        Action::Approve { subscription, csv, csvs } => {
            let on_plan =
                |verb, rest: &[&str]| on_plan(client, verb, &subscription.namespace, rest);
            let [read_name, read_csvs, approve] = approval(client, subscription);
            let expected = quote(&csvs.join(" ")).into_owned();
            let sort = if csvs.len() > 1 { " | xargs -n 1 | LC_ALL=C sort -u | xargs" } else { "" };
            let chosen = Until::Field { path: CHOSEN, value: csv.clone() };
            return vec![
                format!("{} &&", wait(client, &subscription.into(), &chosen)),
                format!("plan=$({read_name}) &&"),
                format!("{read_csvs}{sort} | grep -Fx -e {expected} &&"),
                format!("{approve} &&"),
                on_plan("wait", &["--for=jsonpath={.status.phase}=Complete", TIMEOUT]),
            ];
        }
        Action::DeletePlans { namespace } => {
            let [read, delete] = plan_deletion(client, namespace);
            return vec![format!("{read} &&"), delete];
        }
        Action::Patch { target, patch } => change(client, target, patch),
        Action::Delete { target, orphan: false } => on(client, &["delete"], target, &[]),
        Action::Delete { target, orphan: true } => {
            on(client, &["delete"], target, &["--cascade=orphan"])
        }
        Action::Save(target) => {
            format!("{} > {}", on(client, &["get"], target, &["-o", "yaml"]), file_of(target))
        }
        Action::Wait { target, until } => wait(client, target, until),
        Action::Look(look) => self::look(client, look),
        Action::Manual(step) => format!("# {}", printable(step)),
    }]
}

/// The commands that print the name of a Subscription's plan, print the CSVs of `$plan`, and approve it.
pub(super) fn approval(client: &Client, subscription: &ObjectRef) -> [String; 3] {
    let on_plan = |verb, rest: &[&str]| on_plan(client, verb, &subscription.namespace, rest);
    [
        on(
            client,
            &["get"],
            &subscription.into(),
            &["-o", "jsonpath={.status.installPlanRef.name}"],
        ),
        on_plan("get", &["-o", "jsonpath={.spec.clusterServiceVersionNames[*]}"]),
        on_plan("patch", &["--type=merge", "-p", r#"{"spec":{"approved":true}}"#]),
    ]
}

/// A command on the plan whose name is in `$plan`.
pub(super) fn on_plan(client: &Client, verb: &str, namespace: &str, rest: &[&str]) -> String {
    let flags = run(client, &[&["-n", namespace], rest].concat());
    let flags = flags.strip_prefix(client.program).unwrap_or_default();
    format!("{} {verb} {} \"$plan\"{flags}", client.program, Kind::InstallPlan.resource())
}

/// The commands that find the plans that are not approved, and delete them.
pub(super) fn plan_deletion(client: &Client, namespace: &str) -> [String; 2] {
    let plans = Kind::InstallPlan.resource();
    let waiting = "jsonpath={.items[?(@.spec.approved==false)].metadata.name}";
    let delete = run(client, &["delete", &plans, "-n", namespace, "--ignore-not-found"]);
    [
        format!("plans=$({})", run(client, &["get", &plans, "-n", namespace, "-o", waiting])),
        format!("echo \"$plans\" | xargs -r {delete}"),
    ]
}

/// Prints a saved object with `changes` merged in.
pub(super) fn edit_saved(client: &Client, file: &str, changes: &Value) -> String {
    let patch = quote(&changes.to_string()).into_owned();
    format!("{} patch --local -f {file} --type=merge -p {patch} -o yaml", client.program)
}

fn change(client: &Client, target: &Target, patch: &Patch) -> String {
    let style = |patch: &Value| if patch.is_array() { "--type=json" } else { "--type=merge" };
    let on = |verb: &[&str], rest: &[&str]| on(client, verb, target, rest);
    match patch {
        Patch::Object(patch) => on(&["patch"], &[style(patch), "-p", &patch.to_string()]),
        Patch::Status(patch) => {
            on(&["patch"], &["--subresource=status", style(patch), "-p", &patch.to_string()])
        }
        Patch::Annotation(key, Some(value)) => {
            on(&["annotate"], &["--overwrite", &format!("{key}={value}")])
        }
        Patch::Annotation(key, None) => on(&["annotate"], &[&format!("{key}-")]),
        Patch::Labels(labels) => {
            let pairs: Vec<String> = labels.iter().map(|(k, v)| format!("{k}={v}")).collect();
            on(&["label"], &pairs.iter().map(String::as_str).collect::<Vec<_>>())
        }
        Patch::Replicas(replicas) => on(&["scale"], &[&format!("--replicas={replicas}")]),
        Patch::Env(name, value) => on(&["set", "env"], &[&format!("{name}={value}")]),
        Patch::Restart => on(&["rollout", "restart"], &[]),
    }
}

fn wait(client: &Client, target: &Target, until: &Until) -> String {
    match until {
        Until::Field { path, value } => {
            on(client, &["wait"], target, &[&format!("--for=jsonpath={{{path}}}={value}"), TIMEOUT])
        }
        Until::RolledOut => on(client, &["rollout", "status"], target, &[TIMEOUT]),
        Until::Deleted => on(client, &["wait"], target, &["--for=delete", TIMEOUT]),
    }
}

fn look(client: &Client, look: &Look) -> String {
    match look {
        Look::Get(target, show) => {
            let get = |rest: &[&str]| on(client, &["get"], target, rest);
            match show {
                Show::Table => get(&[]),
                Show::Wide => get(&["-o", "wide"]),
                Show::Labels => get(&["--show-labels"]),
                Show::Label(label) => get(&["-L", label]),
                Show::Yaml => get(&["-o", "yaml"]),
                Show::Field(path) => get(&["-o", &format!("jsonpath={{{path}}}")]),
            }
        }
        Look::Describe(target) => on(client, &["describe"], target, &[]),
        Look::Log { target, container, previous } => {
            let is_pod = target.object().is_some_and(|object| object.kind == Kind::Pod);
            let name = target.name().unwrap_or_default();
            let name = if is_pod { name.into() } else { format!("{}/{name}", target.resource()) };
            let mut words = vec!["logs", &name, "-n", target.namespace()];
            words.extend(container.iter().flat_map(|container| ["-c", container]));
            words.push(if *previous { "--previous" } else { "--tail=100" });
            run(client, &words)
        }
        Look::Plugin(arguments) => {
            let words = ["olm"].into_iter().chain(arguments.iter().map(String::as_str));
            run(client, &words.collect::<Vec<_>>())
        }
    }
}

/// `kubectl VERB… RESOURCE NAME -n NAMESPACE REST…`
pub(super) fn on(client: &Client, verb: &[&str], target: &Target, rest: &[&str]) -> String {
    let mut words = vec![target.resource()];
    match target {
        // A name from a dump is not checked by any API server, and must not pass for a flag.
        Target::Object(_) | Target::Other { .. } => match target.name().unwrap_or_default() {
            name if name.starts_with('-') => words = vec![format!("{}/{name}", target.resource())],
            name => words.push(name.into()),
        },
        Target::Every { labels, .. } if !labels.is_empty() => {
            words.extend(["-l".into(), label_list(labels)])
        }
        Target::Every { .. } if matches!(verb, ["get" | "describe"]) => {}
        Target::Every { .. } => words.push("--all".into()),
    }
    match target {
        Target::Every { within: Within::AllNamespaces, .. } => words.push("-A".into()),
        _ if target.namespace().is_empty() => {}
        _ => words.extend(["-n".into(), target.namespace().into()]),
    }
    let words: Vec<&str> = words.iter().map(String::as_str).collect();
    run(client, &[verb, &words, rest].concat())
}

pub(super) fn run(client: &Client, words: &[&str]) -> String {
    let words = words.iter().copied().chain(client.flags.iter().map(String::as_str));
    format!("{} {}", client.program, words.map(quote).collect::<Vec<_>>().join(" "))
}

/// A file in the working directory that needs no quoting, whatever the object is called.
pub(super) fn file_of(target: &Target) -> String {
    let resource = target.resource();
    let plural = resource.split('.').next().unwrap_or_default();
    // Two of an operator's CRDs can have the same plural, and each needs its own file.
    let plural = if target.name().is_none() { &resource } else { plural };
    let parts = [plural, target.namespace(), target.name().unwrap_or("all")];
    let name = parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("_");
    name.replace(|c: char| !c.is_ascii_alphanumeric() && !".-".contains(c), "_") + ".yaml"
}

fn yaml_lines(manifest: &Value) -> Vec<String> {
    let yaml = serde_saphyr::to_string(manifest).unwrap_or_else(|_| manifest.to_string());
    yaml.lines().map(|line| printable(line).into_owned()).collect()
}

pub(super) fn quote(word: &str) -> Cow<'_, str> {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_./:@=,+".contains(c);
    if !word.is_empty() && !word.starts_with('=') && word.chars().all(is_plain) {
        return Cow::Borrowed(word);
    }
    // Only a NUL cannot be quoted, and printable text has none.
    Cow::Owned(shlex::try_quote(&printable(word)).unwrap_or_default().into_owned())
}
