//! Columns of time and of declared assets, and `intended` statements.

use multiagent_evidence::{Document, document::Timing};
use multiagent_formats::{File, Options, read};

use super::{
    document, open_assumptions, rate, refusals, rewrite::change_each_amount, start, version, xlsx,
};

const PRICES: (&str, &str) = ("p.csv", "item,buy,sell,stock\nore,10,,unlimited\nbar,,90,unlimited");
const MINUTE: u64 = 60_000;
const DAY: u64 = 1_440 * MINUTE;

/// The milliseconds that a rate takes, and those after which its goods come.
pub(super) fn times(document: &Document, name: &str) -> (u64, u64) {
    let rate = document.rates.iter().find(|rate| rate.name == name).expect(name);
    match rate.timing.as_deref() {
        Some(Timing::Work { takes, after }) => {
            ((&takes.0).try_into().unwrap(), (&after.0).try_into().unwrap())
        }
        _ => (0, 0),
    }
}

fn smelting(headers: &str, cells: &str, rules: &str, options: &Options) -> Document {
    let recipes = format!("recipe,inputs,outputs,{headers}\nsmelt,ore,bar,{cells}");
    document(
        &[PRICES, ("r.csv", &recipes), ("a.econ", &format!("currency gold\n{rules}"))],
        options,
    )
}

fn timed(headers: &str, cells: &str) -> (u64, u64) {
    let model = smelting(headers, cells, "", &start("9"));
    assert_eq!(open_assumptions(&model), [""; 0], "{headers}: {cells}");
    times(&model, "smelt")
}

#[test]
fn a_time_is_read_as_people_type_it() {
    for (header, cell) in [
        ("time", "90"),
        ("Time (s)", "90"),
        ("Time(s)", "90"),
        ("Second(s)", "90"),
        ("craft time", "1.5 min"),
        ("CraftTime", "1m30s"),
        ("crafttime", "1 Minute and 30 Seconds"),
        ("time_in_ms", "90000"),
        ("Duration [min]", "1.5"),
        ("minutes", "\"1,5\""),
        ("minutes", "90 s"),
        ("minutes", "1:30"),
        ("hours", "0.025"),
        ("takes", "0:01:30"),
        ("time (mm:ss)", "01:30"),
        ("time", "1m30"),
        ("time", "PT1M30S"),
    ] {
        assert_eq!(timed(header, cell), (90_000, 0), "{header}: {cell}");
    }
    for (header, cell) in
        [("hours", "1:30"), ("Time (h:mm)", "1:30"), ("time", "1:30 h"), ("time", "1h 30m")]
    {
        assert_eq!(timed(header, cell), (90 * MINUTE, 0), "{header}: {cell}");
    }
    assert_eq!(timed("minutes", "0.333333333333333"), (20_000, 0));
}

#[test]
fn a_header_or_a_cell_says_whether_the_player_is_busy() {
    for header in ["after (days)", "days to grow", "Growth time (d)", "Ready in days"] {
        assert_eq!(timed(header, "2"), (0, 2 * DAY), "{header}");
    }
    assert_eq!(timed("time", "after 2 days"), (0, 2 * DAY));
    assert_eq!(timed("days", "2"), (2 * DAY, 0));
    assert_eq!(timed("days,minutes", "2,1"), (MINUTE, 2 * DAY));
    assert_eq!(timed("takes,after", "1 min,1 week"), (MINUTE, 7 * DAY));
    let crop = |time| {
        let table = format!("recipe,inputs,outputs,time\ngrow,ore + plot,bar + plot,{time}");
        times(&document(&[PRICES, ("r.csv", &table)], &start("9")), "grow")
    };
    assert_eq!(
        [crop("2 days"), crop("takes 2 days"), crop("1 min")],
        [(0, 2 * DAY), (2 * DAY, 0), (MINUTE, 0)]
    );
}

#[test]
fn column_gives_any_header_a_time() {
    let given = |header: &str, role: &str| {
        let options = Options { columns: vec![(header.into(), role.into())], ..start("9") };
        times(&smelting(header, "2", "", &options), "smelt")
    };
    assert_eq!(given("Dauer", "minutes"), (2 * MINUTE, 0));
    assert_eq!(given("Dauer (min)", "after"), (0, 2 * MINUTE));
    assert_eq!(given("days", "after"), (0, 2 * DAY));
    assert_eq!(given("time", "ignore"), (0, 0));
}

#[test]
fn no_time_is_the_same_as_no_column() {
    let with = |table| version(&[PRICES, ("r.csv", table)], &start("9"));
    let timed = "recipe,inputs,outputs,time\na,ore,bar,0\nb,ore,bar,\nc,ore,bar,instant";
    assert_eq!(with(timed), with("recipe,inputs,outputs\na,ore,bar\nb,ore,bar\nc,ore,bar"));
}

#[test]
fn what_may_be_no_time_is_left_unread_and_asked_about() {
    for (header, cell) in [
        ("time", "20 ticks"),
        ("time (ticks)", "20"),
        ("min", "2"),
        ("day", "2"),
        ("shelf life (days)", "2"),
        ("min time", "2"),
    ] {
        let model = smelting(header, cell, "", &start("9"));
        assert_eq!(
            (times(&model, "smelt"), open_assumptions(&model)),
            ((0, 0), vec!["columns"]),
            "{header}"
        );
    }
    assert_eq!(timed("time", "night"), (0, 0));
    assert_eq!(open_assumptions(&smelting("hours,minutes", "1,30", "", &start("9"))), ["columns"]);
}

#[test]
fn a_time_column_that_was_accepted_stays_unread() {
    let recipes = ("r.csv", "recipe,inputs,outputs,time\nsmelt,ore,bar,90");
    let model = document(
        &[PRICES, recipes, ("accepted.csv", "assumption,name\ncolumns,time")],
        &start("9"),
    );
    assert_eq!((times(&model, "smelt"), open_assumptions(&model)), ((0, 0), vec![]));
}

#[test]
fn a_bad_time_is_refused_at_its_cell() {
    let cells =
        ["soon", "-5", "1:75", "5-10 min", "30m 1h", "1:2:3:4", "2 min 3 ticks", ":", "1 2 min"];
    let cases = cells.map(|it| {
        ("bad-amount", format!("recipe,inputs,outputs,time\na,ore,bar,5\nb,ore,bar,«{it}»"))
    });
    refusals(&[PRICES], "r.csv", &cases);
    let tall = "recipe,ingredient,qty,output,time\na,ore,1,bar,5\na,coal,1,bar,«6»";
    refusals(&[PRICES], "r.csv", &[("ambiguous-row", tall)]);
}

#[test]
fn every_layout_may_have_time_and_energy() {
    let rules = ("a.econ", "currency gold\nasset energy, coal");
    for table in [
        "item,ingredients,minutes,energy\nbar,2 ore + coal,3,4",
        "recipe,ingredient,quantity,output,minutes,Energy\nbar,ore,2,bar,3,4\nbar,coal,1,bar,3,4",
        "recipe,ingredient,quantity,output,minutes,Energy cost\nbar,ore,2,bar,3,4\n,coal,1,,,",
        "product,ore,coal,minutes,energy\nbar,2,1,3,4",
        "item,buy,sell,stock,recipe,minutes,energy\nbar,,,,2 ore + coal,3,4\ngem,2,1,unlimited,,,",
        "recipe,outputs,ore,coal,minutes,energy\nbar,bar,2,1,3,4",
    ] {
        let model = document(&[PRICES, rules, ("r.csv", table)], &start("9"));
        assert_eq!(rate(&model, "bar"), "1 coal + 4 energy + 2 ore -> 1 bar", "{table}");
        assert_eq!(
            (times(&model, "bar"), open_assumptions(&model)),
            ((3 * MINUTE, 0), vec![]),
            "{table}"
        );
    }
    let gathering = ("r.csv", "action,inputs,outputs,energy,minutes\ndig,,2 ore,3,1");
    let model = document(&[PRICES, rules, gathering], &start("9"));
    assert_eq!((&*rate(&model, "dig"), times(&model, "dig")), ("3 energy -> 2 ore", (MINUTE, 0)));
}

#[test]
fn costs_do_not_stand_in_for_a_lost_column_of_inputs() {
    let lost = "«recipe,outputs,minutes»\nsmelt,bar,2";
    refusals(&[PRICES], "r.csv", &[("missing-column", lost)]);
}

#[test]
fn a_mended_copy_keeps_its_times_and_can_change_a_cost() {
    let rules = File { name: "a.econ".into(), bytes: "currency gold\nasset energy".into() };
    let table =
        "recipe;inputs;outputs;time;Energy cost\nsmelt;2 ore;bar;1,5 min;4\ndig;;ore;1:05;2";
    let [book] = xlsx::workbook(&[("Recipes", &table.replace(';', "|"))]);
    for recipes in [File { name: "r.csv".into(), bytes: table.into() }, book] {
        assert_eq!(change_each_amount(&[rules.clone(), recipes], &start("9")), 5);
    }
}

#[test]
fn only_an_allow_asks_about_a_guess() {
    let asked = |header, cell| {
        let model = smelting(header, cell, "allow 9 gold per day", &start("9"));
        assert_eq!(timed(header, cell), times(&model, "smelt"));
        open_assumptions(&model).join(" ")
    };
    for (header, cell, expected) in [
        ("time", "90", "time-unit"),
        ("after", "1:30", "time-unit"),
        ("days", "2", "busy"),
        ("time", "36 h", "busy"),
        ("time", "90 s", ""),
        ("minutes", "1:30", ""),
        ("takes (days)", "2", ""),
        ("days,minutes", "2,1", ""),
    ] {
        assert_eq!(asked(header, cell), expected, "{header}: {cell}");
    }
}

#[test]
fn a_declared_asset_wins_over_a_time_column() {
    let read = |header, rules, options: &Options| {
        let model = smelting(header, "2", rules, options);
        (rate(&model, "smelt"), times(&model, "smelt").0, open_assumptions(&model).len())
    };
    assert_eq!(
        read("Minutes", "asset minutes", &start("9")),
        ("2 minutes + 1 ore -> 1 bar".into(), 0, 0)
    );
    assert_eq!(read("minutes", "asset minute", &start("9")), ("1 ore -> 1 bar".into(), 0, 1));
    let both = Options { columns: vec![("minutes".into(), "takes".into())], ..start("9") };
    assert_eq!(
        read("minutes", "asset minutes", &both),
        ("2 minutes + 1 ore -> 1 bar".into(), 2 * MINUTE, 0)
    );
}

#[test]
fn a_workbooks_time_cell_is_a_duration() {
    for (format, days, expected) in
        [(21, "0.00104166666666667", 90_000), (20, "0.0625", 90 * MINUTE), (46, "2.5", 5 * DAY / 2)]
    {
        let sheet =
            format!("recipe|inputs|outputs|minutes\nsmelt|ore|bar|<c s=\"1\"><v>{days}</v></c>");
        let mut parts = xlsx::parts(&[("Recipes", &sheet)]);
        xlsx::edit(
            &mut parts,
            "xl/styles.xml",
            "numFmtId=\"9\"",
            &format!("numFmtId=\"{format}\""),
        );
        let built = read(&[xlsx::pack(&parts)], &start("9")).unwrap();
        assert_eq!(times(built.model.document(), "smelt"), (expected, 0), "{format}");
    }
}

#[test]
fn a_sheet_that_a_table_statement_reads_is_not_asked_about() {
    let [book] = xlsx::workbook(&[
        ("prices", "item|buy|sell|stock\nore|2|1|unlimited"),
        ("veins", "place|depth\nhill|3"),
        ("towns", "town|miles\nlyon|3"),
    ]);
    let rules = "table veins(place, depth) from \"book.xlsx\"".into();
    let built = read(&[book, File { name: "a.econ".into(), bytes: rules }], &start("9")).unwrap();
    let [only] = &built.model.document().assumptions[..] else { panic!("one assumption") };
    assert!(only.text.contains("`towns`") && !only.text.contains("veins"), "{}", only.text);
}

#[test]
fn a_table_statement_prefers_the_sheet_of_its_name() {
    let [book] = xlsx::workbook(&[("veins", "item|depth\nore|3"), ("Rare goods", "item\ngem")]);
    let rules = "table rare_goods(item) from \"book.xlsx\"\nasset item for rare_goods(item)".into();
    let files = [book, File { name: "a.econ".into(), bytes: rules }];
    assert_eq!(read(&files, &Options::default()).unwrap().model.document().assets[0].name, "gem");
}

#[test]
fn a_readers_recipe_may_have_times() {
    let reader = "module {name: \"farm\", files: {game: \"*.json\"}};\n\
        {recipe: \"grow\", inputs: [\"seed\"], outputs: [\"wheat\"], time: 1.5, after: \"2 days\"}";
    let model = document(&[("r.jq", reader), ("game.json", "{}")], &Options::default());
    assert_eq!(times(&model, "grow"), (1_500, 2 * DAY));
}

const FARM: (&str, &str) = (
    "r.csv",
    "recipe,inputs,outputs\nfeed_hen,ore,bar\nfeed_cow,ore,bar\nShear sheep,ore,bar\nmake_bar,ore,bar",
);

#[test]
fn one_line_marks_rates_as_intended() {
    let marked = |line: &str| {
        let rules = format!(
            "table hens(name): feed_hen\nrate dig(n) for n in 1..2: nothing -> ore\n{line}"
        );
        let model = document(&[PRICES, FARM, ("a.econ", &rules)], &start("9"));
        let names = model.rates.iter().filter(|rate| rate.intended).map(|rate| &*rate.name);
        std::collections::BTreeSet::from_iter(names).into_iter().collect::<Vec<_>>().join(" ")
    };
    for (line, expected) in [
        ("intended feed_hen, \"Shear sheep\"", "Shear sheep feed_hen"),
        ("intended feed_*", "feed_cow feed_hen"),
        ("intended *_cow,make_bar", "feed_cow make_bar"),
        ("intended *bar*, \"Shear *\"", "Shear sheep make_bar"),
        ("intended name for hens(name)", "feed_hen"),
        ("intended dig", "dig(1) dig(2)"),
        ("intended dig(n) for n in 2..2", "dig(2)"),
        ("intended sell(*), buy(ore)", "buy(ore) sell(bar)"),
    ] {
        assert_eq!(marked(line), expected, "{line}");
    }
}

#[test]
fn an_intended_name_that_meets_no_rate_is_refused() {
    let cases = [
        ("unknown-name", "intended feed_hen, «feed_caw»"),
        ("unknown-name", "intended «fed_*»"),
        ("syntax", "intended «wages»: nothing -> ore"),
        ("syntax", "intended feed_hen «feed_cow»"),
    ];
    assert!(refusals(&[PRICES, FARM], "a.econ", &cases).contains("did you mean `feed_cow`?"));
}

#[test]
fn a_modifier_whose_row_is_gone_is_asked_about() {
    let rules = "table perks(name, effect): haggler, cheaper\n\
                 modifier name for perks(name, \"dearer\"): buy at 90%";
    let model = document(&[PRICES, ("a.econ", rules)], &start("9"));
    assert_eq!(open_assumptions(&model), ["idle(name)"]);
}
