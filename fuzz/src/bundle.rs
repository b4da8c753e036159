//! Several files as one input.

use multiagent::File;

const MARK: &[u8] = b"\n%% ";

pub(crate) fn split(input: &[u8]) -> Vec<File> {
    let starts = (0..input.len()).filter(|&at| input[at..].starts_with(MARK));
    let bounds: Vec<_> = starts.chain([input.len()]).collect();
    let file = |ends: &[usize]| {
        let part = &input[ends[0] + MARK.len()..ends[1]];
        let (name, bytes) = part.split_at(part.iter().position(|byte| *byte == b'\n')?);
        Some(File::new(String::from_utf8_lossy(name), &bytes[1..]))
    };
    bounds.windows(2).filter_map(file).collect()
}

pub(crate) fn join(files: &[File]) -> Vec<u8> {
    files.iter().flat_map(|it| [MARK, it.name().as_bytes(), b"\n", it.bytes()].concat()).collect()
}
