//! Telling a game's files apart by what is in them.

use std::sync::LazyLock;

use regex::Regex;

use super::{lists, settings, worth};

/// A field of GUIShop's, or the root of a `worth.yml` that is written on one line.
static PRICE_KEY: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?i-u)(\b(buy|sell)-price|\A\s*\{\s*['"]?worth)['"]?\s*:"#)
        .expect("it is constant")
});

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// `worth.yml` or `shops.yml`.
    Yaml,
    /// EssentialsX's `config.yml`.
    Settings,
    Items,
    Recipes,
    Flattening,
    Numbers,
    Aliases,
    Accepted,
}

impl Kind {
    /// `None` for a file that is no game's. The extension is in lower case.
    pub(crate) fn of(extension: &str, text: &str) -> Option<Self> {
        match extension {
            "econ" | "pnml" => None,
            "json" => Self::of_json(text),
            "csv" | "tsv" => Self::of_table(text),
            "yml" | "yaml" => Self::of_yaml(text).or_else(|| Self::of_json(text)),
            _ if text.trim_start().starts_with(['{', '[', '<']) => Self::of_json(text),
            _ => Self::of_yaml(text).or_else(|| Self::of_table(text)),
        }
    }

    /// For Minecraft's, the first key is enough: a rulebook has none of these.
    fn of_json(text: &str) -> Option<Self> {
        let text = text.trim_start();
        if let Some(list) = text.strip_prefix('[') {
            let first = list.trim_start().strip_prefix('{')?.split('}').next()?;
            let id = first.split_once("\"id\"")?.1.trim_start().strip_prefix(':')?.trim_start();
            let keys = ["\"stackSize\"", "\"displayName\""];
            let is_bare = first.matches(':').count() == 2 && first.contains("\"name\"");
            let is_item = is_bare || keys.iter().any(|key| first.contains(key));
            return (is_item && id.starts_with(|c: char| c.is_ascii_digit()))
                .then_some(Self::Items);
        }
        let (key, rest) = first_key(text)?;
        let is_number = |key: &str| key.parse::<u64>().is_ok();
        if matches!(key, "blocks" | "items") {
            let (id, data) = first_key(rest).map_or(Some(("0", "0")), |it| it.0.split_once(':'))?;
            return (rest.starts_with('{') && is_number(id) && is_number(data))
                .then_some(Self::Flattening);
        }
        (is_number(key) && rest.starts_with('[')).then_some(Self::Recipes)
    }

    fn of_yaml(text: &str) -> Option<Self> {
        let keys = text.split(['\n', '\r']).filter_map(|line| line.split_once(':'));
        let mut keys = keys.map(|(key, _)| key.trim_matches(['\'', '"']));
        if keys.clone().any(worth::is_root) || PRICE_KEY.is_match(text) {
            return Some(Self::Yaml);
        }
        keys.any(settings::is_root).then_some(Self::Settings)
    }

    fn of_table(text: &str) -> Option<Self> {
        (lists::header(text, lists::ALIASES).map(|_| Self::Aliases))
            .or_else(|| lists::header(text, lists::ACCEPTED).map(|_| Self::Accepted))
            .or_else(|| lists::numbers_delimiter(text).map(|_| Self::Numbers))
    }

    pub(super) fn description(self) -> &'static str {
        match self {
            Self::Yaml => "a plugin's worth.yml or shops.yml",
            Self::Settings => "EssentialsX's config.yml",
            Self::Items => "minecraft-data's items.json",
            Self::Recipes => "minecraft-data's recipes.json",
            Self::Flattening => "minecraft-data's legacy.json",
            Self::Numbers => "a list of Bukkit's old names and numbers",
            Self::Aliases => "a table of aliases",
            Self::Accepted => "a table of accepted assumptions",
        }
    }

    /// The kinds that it is of no use without: any one of each list.
    pub(crate) fn needs(self) -> &'static [&'static [Self]] {
        match self {
            Self::Yaml => &[],
            Self::Items => &[&[Self::Recipes]],
            Self::Recipes => &[&[Self::Items]],
            Self::Flattening => &[&[Self::Items], &[Self::Yaml]],
            Self::Numbers => &[&[Self::Flattening]],
            Self::Aliases | Self::Settings => &[&[Self::Yaml]],
            Self::Accepted => &[&[Self::Yaml, Self::Recipes]],
        }
    }
}

/// The first key of a JSON object, and the text from its value on.
fn first_key(text: &str) -> Option<(&str, &str)> {
    let (key, rest) = text.strip_prefix('{')?.trim_start().strip_prefix('"')?.split_once('"')?;
    Some((key, rest.trim_start().strip_prefix(':')?.trim_start()))
}
