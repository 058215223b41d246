//! The grammar of image references, as opm applies it.

/// What is wrong with a reference, in words that follow "the image".
pub fn error(reference: &str) -> Option<&'static str> {
    if is_hex(reference, 64) {
        return Some("is an image ID, not a name");
    }
    let (named, digest) = split(reference, '@');
    let (host, tagged) = match named.split_once('/') {
        Some((host, rest)) if host.contains(['.', ':']) || host == "localhost" => (host, rest),
        _ => ("docker.io", named),
    };
    let (path, tag) = split(tagged, ':');
    // The limit applies to the name as opm completes it.
    let host = if host == "index.docker.io" { "docker.io" } else { host };
    let implied = if host == "docker.io" && !path.contains('/') { "/library/" } else { "/" };

    if !is_host(host) && !is_path_part(host) {
        Some("has a malformed host")
    } else if path.bytes().any(|byte| byte.is_ascii_uppercase()) {
        Some("has capitals in its path")
    } else if !path.split('/').all(is_path_part) {
        Some("has a malformed path")
    } else if host.len() + implied.len() + path.len() > 255 {
        Some("has a name of more than 255 characters")
    } else if !tag.is_none_or(is_tag) {
        Some("has a malformed tag")
    } else if !digest.is_none_or(is_digest) {
        Some("has a malformed digest")
    } else {
        None
    }
}

fn split(text: &str, separator: char) -> (&str, Option<&str>) {
    text.split_once(separator).map_or((text, None), |(left, right)| (left, Some(right)))
}

fn is_host(text: &str) -> bool {
    let is_label = |label: &str| {
        !label.is_empty()
            && label.trim_matches('-') == label
            && label.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
    };
    let is_port = |port: &str| !port.is_empty() && port.bytes().all(|byte| byte.is_ascii_digit());
    let (name, port) = split(text, ':');
    name.split('.').all(is_label) && port.is_none_or(is_port)
}

/// Lower-case words, joined by `.`, `_`, `__` or any number of `-`.
fn is_path_part(text: &str) -> bool {
    let is_word = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit();
    let is_joint =
        |joint: &str| matches!(joint, "." | "_" | "__") || joint.bytes().all(|b| b == b'-');
    text.starts_with(is_word) && text.ends_with(is_word) && text.split(is_word).all(is_joint)
}

fn is_tag(text: &str) -> bool {
    (1..=128).contains(&text.len())
        && !text.starts_with(['.', '-'])
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.-".contains(&byte))
}

fn is_digest(text: &str) -> bool {
    match text.split_once(':') {
        Some(("sha256", hex)) => is_hex(hex, 64),
        Some(("sha384", hex)) => is_hex(hex, 96),
        Some(("sha512", hex)) => is_hex(hex, 128),
        _ => false,
    }
}

fn is_hex(text: &str, length: usize) -> bool {
    // Without an early exit the loop needs no branch, which random digits would defeat.
    let is_digit = |byte: u8| byte.is_ascii_digit() | (b'a'..=b'f').contains(&byte);
    text.len() == length && text.bytes().fold(true, |all, byte| all & is_digit(byte))
}
