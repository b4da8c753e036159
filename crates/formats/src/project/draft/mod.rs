//! A first reader for a game that no reader knows.
//!
//! The [records] in its files are found by their shape, their [rows] are guessed from the names of
//! their fields, and the draft assumes that each guess is right until someone has checked it.

mod records;
mod rows;

use std::{cmp::Reverse, path::Path};

use serde::Serialize;

use self::records::{PLAIN, Shape, Shapes};
use super::{
    Disk, Gathered, Input,
    choice::load,
    disk::{extension, slashed},
    file::quoted,
};

/// The bytes of all the files that are looked into.
const SURVEYED_BYTES: usize = 64 << 20;
/// The kinds of record with no guess that a draft mentions.
const UNGUESSED: usize = 8;

/// A reader to finish, and what it was drafted from.
#[derive(Clone, Debug)]
pub struct Draft {
    /// The jq program.
    pub text: String,
    /// All the records that were seen: those with a guess first, and then the most.
    pub records: Vec<Records>,
}

/// Like records, at one place in like files.
#[derive(Clone, Debug, Serialize)]
pub struct Records {
    /// The pattern of the files.
    pub files: String,
    /// Where they lie in each, in jq.
    pub path: String,
    /// How many they are.
    pub count: usize,
    /// Their fields, the most frequent first.
    pub fields: Vec<String>,
    /// What the draft takes them for: `prices`, `recipes`, both or neither.
    pub guess: Vec<&'static str>,
}

/// Files of one type in one folder, whose records are alike.
struct Family<'a> {
    paths: Vec<&'a Path>,
    shapes: Shapes,
}

impl Gathered {
    /// A reader for the files that no reader takes. There is none if they show no records, or if
    /// other files are read and these show no price and no recipe.
    pub fn draft(&self, disk: &dyn Disk) -> Option<Draft> {
        let mut families = families(&self.strangers, disk);
        // A pattern matches the end of a path, and a file goes to the first that does.
        families.sort_by_key(|family| Reverse(family.paths[0].iter().count()));
        let records = families.iter().flat_map(|family| family.records(&self.strangers));
        let mut records: Vec<_> = records.collect();
        records.sort_by_key(|it| (it.guess.is_empty(), Reverse(it.count)));
        let has_guess = |shape: &Shape| !rows::guess(shape).is_empty();
        if families.iter().any(|family| family.shapes.all().any(has_guess)) {
            families.retain(|family| family.shapes.all().any(has_guess));
        } else if self.lack.is_none() {
            return None;
        } else {
            families.truncate(UNGUESSED);
        }
        (!families.is_empty()).then(|| Draft { text: write(&families, &self.strangers), records })
    }
}

fn families<'a>(files: &'a [Input], disk: &dyn Disk) -> Vec<Family<'a>> {
    let (mut families, mut room) = (Vec::<Family>::new(), SURVEYED_BYTES);
    for Input { path, inner, .. } in files {
        let Ok(file) = load(disk, path, room) else { continue };
        room -= file.bytes.len();
        let Some(shapes) = Shapes::of(&file) else { continue };
        let is_kin = |it: &&mut Family| is_beside(it.paths[0], inner) && it.shapes.is_like(&shapes);
        match families.iter_mut().find(is_kin) {
            Some(family) => {
                family.paths.push(inner);
                family.shapes.add(shapes);
            }
            None => families.push(Family { paths: vec![inner], shapes }),
        }
    }
    families
}

fn is_beside(one: &Path, other: &Path) -> bool {
    one.parent() == other.parent() && one.extension() == other.extension()
}

impl Family<'_> {
    fn records(&self, all: &[Input]) -> Vec<Records> {
        let files = self.glob(all);
        let records = self.shapes.all().map(|shape| Records {
            files: files.clone(),
            path: shape.path(),
            count: shape.count,
            fields: shape.names().into_iter().map(str::to_owned).collect(),
            guess: rows::guess(shape).iter().map(|row| row.kind).collect(),
        });
        records.collect()
    }

    /// With `*` where it has a folder to itself, so that a file which comes later is read too.
    fn glob(&self, all: &[Input]) -> String {
        let first = self.paths[0];
        let escaped = |path: &Path| globset::escape(&slashed(path));
        let folder = first.parent().filter(|folder| *folder != Path::new(""));
        let beside = all.iter().filter(|it| is_beside(first, &it.inner)).count();
        match folder {
            _ if self.paths.len() == 1 => escaped(first),
            Some(folder) if beside == self.paths.len() => {
                format!("{}/*.{}", escaped(folder), extension(first))
            }
            _ => {
                let names = self.paths.iter().filter_map(|path| path.file_name());
                let names = names.map(|name| escaped(name.as_ref()).replace(',', "[,]"));
                let folder = folder.map(|folder| escaped(folder) + "/").unwrap_or_default();
                format!("{folder}{{{}}}", names.collect::<Vec<_>>().join(","))
            }
        }
    }

    /// The name of its file or its folder, as a variable that none of `taken` is.
    fn variable(&self, taken: &[String]) -> String {
        let first = self.paths[0];
        let folder = first.parent().and_then(Path::file_name).filter(|_| self.paths.len() > 1);
        let name = folder.or(first.file_stem()).unwrap_or_default().to_string_lossy();
        let name = name.to_lowercase().replace(|it: char| !it.is_ascii_alphanumeric(), "_");
        let name = name.trim_start_matches(|it: char| !it.is_ascii_alphabetic());
        let name = if name.is_empty() { "game" } else { name };
        let names = (1..).map(|at| match at {
            1 => format!("{name}_files"),
            _ => format!("{name}_files_{at}"),
        });
        names.into_iter().find(|name| !taken.contains(name)).expect("there is no end of them")
    }
}

fn write(families: &[Family], all: &[Input]) -> String {
    let (mut variables, mut globs, mut body) = (Vec::new(), Vec::new(), String::new());
    let mut unguessed = 0..UNGUESSED;
    let is_xml = |family: &Family| extension(family.paths[0]) == "xml";
    for family in families {
        let (variable, glob) = (family.variable(&variables), family.glob(all));
        let source = format!("${variable}[].data{}", if is_xml(family) { " | plain" } else { "" });
        for shape in family.shapes.all() {
            let guess = rows::guess(shape);
            if !guess.is_empty() || unguessed.next().is_some() {
                body += &rows::statement(&source, shape, &guess);
            }
        }
        globs.push(format!("    {variable}: {}", quoted(&glob)));
        variables.push(variable);
    }
    let (globs, plain) = (globs.join(",\n"), if families.iter().any(is_xml) { PLAIN } else { "" });
    let header = format!("module {{\n  name: \"My game\",\n  files: {{\n{globs}\n  }}\n}};\n");
    [OPENING, &header, plain, &body, CLOSING].concat()
}

const OPENING: &str = "\
# A draft of a reader: a jq program that turns the game's files into prices and recipes.
# `multiagent check --show ITEM` prints what it makes of an item. The manual is docs/readers.md.
#   a price    {item: \"sword\", buy: 10, sell: 4}
#   a recipe   {recipe: \"forge\", inputs: [{item: \"bar\", count: 2}], outputs: [\"sword\"]}

";

const CLOSING: &str = "
# Once you have checked every row above, put `empty` in place of this one.
{
  assumption: \"draft\",
  text: \"The reader is a draft, whose guesses at the fields are taken to be right\",
  remedy: \"Check each of its rows, and remove the last\"
}
";
