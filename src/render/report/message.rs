//! What a message means.

use super::{LABELS, field, fields};
use crate::render::{Page, Tone};
use crate::views::message::MessageMeaning;

pub fn text(page: &mut Page, meaning: &MessageMeaning) {
    let [likeliest, others @ ..] = &meaning.causes[..] else { return };
    page.marked(0, Tone::Bad, Tone::Strong, &super::fix::capitalised(&likeliest.summary));
    page.at_right(Tone::Faint, &format!("{} (likely)", likeliest.code));
    if meaning.chain.len() > 1 {
        fields(page, 4, "Because", meaning.chain.iter().cloned());
    }
    let names = likeliest.names.iter().filter(|(_, name)| !likeliest.summary.contains(*name));
    let names: Vec<String> =
        names.map(|(role, name)| format!("{} {name}", role.replace('_', " "))).collect();
    field(page, 4, "Names", &names.join(", "));
    field(page, 4, "Remedy", likeliest.remedy);
    fields(page, 4, "Or", others.iter().map(|cause| format!("{} ({})", cause.summary, cause.code)));
    field(page, 4, "Next", "A message alone is not certain. On the cluster, run:");
    meaning.next.iter().for_each(|command| page.command(4 + LABELS + 2, &command.to_string()));
}
