//! The names of instances, such as `drive(paris, lyon)`.

use multiagent_evidence::document::Rate;

/// The name of the instance of a schema, or of the member of a family, that has these arguments.
///
/// An argument that could be mistaken for several, or for part of one, is quoted. So two lists of
/// arguments never give one name.
pub fn instance_name(schema: &str, args: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut name = schema.to_owned();
    for arg in args {
        name.push_str(if name.len() == schema.len() { "(" } else { ", " });
        let arg = arg.as_ref();
        if stands_alone(arg) {
            name.push_str(arg);
        } else {
            name.push('"');
            for c in arg.chars() {
                name.extend(matches!(c, '"' | '\\').then_some('\\'));
                name.push(c);
            }
            name.push('"');
        }
    }
    if name.len() > schema.len() {
        name.push(')');
    }
    name
}

/// Gives its full name to a rate that has the name of its schema, and its `args`.
pub fn name_instance(rate: &mut Rate) {
    rate.name = instance_name(&rate.name, rate.args.0.iter().map(|(_, value)| value));
}

/// Whether it has no quote, its brackets match, and its commas are all inside them.
fn stands_alone(arg: &str) -> bool {
    let depth = arg.bytes().try_fold(0usize, |depth, byte| match byte {
        b'(' => Some(depth + 1),
        b')' => depth.checked_sub(1),
        b',' if depth == 0 => None,
        b'"' => None,
        _ => Some(depth),
    });
    depth == Some(0) && !arg.is_empty() && arg.trim().len() == arg.len()
}
