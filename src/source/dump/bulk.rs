//! Removes the blocks that the model has no field for, so that they are not parsed.

/// The file without the block under each of `keys`.
pub fn cut(file: &[u8], keys: &[&str]) -> Vec<u8> {
    let (mut kept, mut start, mut key_depth) = (Vec::new(), 0, None);
    for end in memchr::memchr_iter(b'\n', file).map(|at| at + 1).chain([file.len()]) {
        let line = &file[start..end];
        let depth = line.iter().take_while(|byte| **byte == b' ').count();
        let text = &line[depth..];
        // kubectl puts a list's dashes level with its key.
        let is_under =
            |key| depth > key || (depth == key && text.starts_with(b"- ")) || text == b"\n";
        if !key_depth.is_some_and(is_under) {
            let is_bulk = |key: &[u8]| keys.iter().any(|bulk| bulk.as_bytes() == key);
            key_depth = text.strip_suffix(b":\n").is_some_and(is_bulk).then_some(depth);
            kept.extend(line);
        }
        start = end;
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_block_under_a_key_is_cut() {
        let file =
            |block: &str| format!("items:\n- name: a\n  bulk:\n{block}- name: b\n  bulky:\n  - 1");
        for block in ["    text: |\n      One.\n\n", "  - a: 1\n    b: 2\n  - 3\n"] {
            assert_eq!(cut(file(block).as_bytes(), &["bulk"]), file("").as_bytes());
        }
    }
}
