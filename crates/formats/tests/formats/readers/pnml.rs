use multiagent_evidence::Document;
use multiagent_formats::{File, Options, read};
use multiagent_kernel::Comparison;

use crate::readers::{opening, rate, read_texts, refusals};

const STANDARD: &str = include_str!("../../samples/workshop.pnml");
const NODES: &str = r#"<place id="p"/><transition id="t"/>"#;

fn net(inside: &str) -> String {
    format!(r#"<pnml><net id="n">{inside}</net></pnml>"#)
}

fn document(text: &str) -> Document {
    crate::readers::document(&[("a.pnml", text)], &Options::default())
}

#[test]
fn pages_references_and_parallel_arcs_make_one_net() {
    let net = document(STANDARD);
    assert_eq!(opening(&net), ["7 player.bûche", "1 player.saw"]);
    assert_eq!(rate(&net, "cut"), "3 bûche + 1 saw -> 4 plank + 1 saw");
    assert_eq!((net.assets.len(), net.rates.len(), net.currency), (3, 1, None));
}

#[test]
fn editors_dialects_read_alike() {
    let pipe = r#"<token id="Default" enabled="true"/><labels x="1"><text>hi</text></labels>
        <place id="p"><initialMarking><value>Default,5,Red,0</value></initialMarking>
          <capacity><value>0</value></capacity></place>
        <transition id="t"><orientation><value>0</value></orientation><rate><value>1.0</value></rate>
          <timed><value>false</value></timed><priority><value>1</value></priority></transition>
        <arc id="p to t" source="p" target="t"><inscription><value>Default,2</value></inscription>
          <tagged><value>false</value></tagged><arcpath id="0"/><type value="normal"/></arc>"#;
    let tapaal = r#"<place id="p" initialMarking="5" invariant="&lt; inf"/>
        <transition id="t" priority="0" urgent="false"/>
        <arc source="p" target="t" inscription="[0,inf)" type="timed" weight="2"/>"#;
    let prom = r#"<page id="g"><place id="p"><initialMarking><text> 5<!-- -->
        </text></initialMarking></place><transition id="t"/><arc source="p" target="t">
        <inscription><text><![CDATA[2]]></text></inscription><arctype><text>normal</text></arctype>
        </arc></page><finalmarkings><marking><place idref="p"/></marking></finalmarkings>"#;
    for dialect in [pipe, tapaal, prom] {
        let net = document(&net(dialect));
        assert_eq!((opening(&net), rate(&net, "t")), (vec!["5 player.p".into()], "2 p -> ".into()));
        assert_eq!(net.assets[0].max, None);
    }
}

#[test]
fn capacities_and_read_and_inhibitor_arcs_are_caps_and_guards() {
    let net = document(&net(r#"<place id="p"><capacity><text>9</text></capacity></place>
        <transition id="t"/>
        <arc source="p" target="t"><type value="inhibitor"/><inscription>4</inscription></arc>
        <arc source="p" target="t" type="read"><inscription>2</inscription></arc>"#));
    let guards: Vec<_> = net.rates[0].guards.iter().map(|it| (it.op, it.value.0.clone())).collect();
    assert_eq!(guards, [(Comparison::AtLeast, 2u8.into()), (Comparison::AtMost, 3u8.into())]);
    assert_eq!(net.assets[0].max.as_ref().unwrap().0, 9u8.into());
    assert_eq!(rate(&net, "t"), " -> ");
}

#[test]
fn a_net_reads_alike_however_it_is_saved() {
    let latin: Vec<_> = STANDARD.replace("UTF-8", "ISO-8859-1").chars().map(|c| c as u8).collect();
    let wide = || [0xfeff].into_iter().chain(STANDARD.encode_utf16());
    let prefixed = STANDARD.replace("</", "\0").replace('<', "<x:").replace('\0', "</x:");
    let forms: [Vec<u8>; 8] = [
        latin,
        wide().flat_map(u16::to_le_bytes).collect(),
        wide().flat_map(u16::to_be_bytes).collect(),
        STANDARD.replace("UTF-8", "utf-16").into(),
        format!("\u{feff}{}\r\n\r\n", STANDARD.replace('\n', "\r\n")).into(),
        format!("\n  {STANDARD}").into(),
        STANDARD.replace("<pnml", "<!DOCTYPE pnml SYSTEM \"pnml.dtd\">\n<pnml").into(),
        prefixed.replace("<x:?", "<?").replace("xmlns", "xmlns:x").into(),
    ];
    for (at, bytes) in forms.into_iter().enumerate() {
        let built = read(&[File { name: "net.xml".into(), bytes }], &Options::default());
        assert_eq!(*built.unwrap().model.document(), document(STANDARD), "form {at}");
    }
}

#[test]
fn what_would_be_misread_is_refused_at_its_place() {
    let arc = |inside: &str| net(&format!(r#"{NODES}<arc source="p" target="t">{inside}</arc>"#));
    let place = |inside: &str| net(&format!(r#"<place id="p">{inside}</place>"#));
    let marking =
        |it: &str| place(&format!("<initialMarking><text>«{it}»</text></initialMarking>"));
    let second = |inside: &str| net(&format!(r#"{NODES}<transition id="u">{inside}</transition>"#));
    let cases = [
        ("unsupported", r#"<pnml><net «type="http://a.org/grammar/symmetricnet"»/></pnml>"#.into()),
        ("unsupported", r#"<pnml><net «type="timenet"»/></pnml>"#.into()),
        ("unsupported", place("<«hlinitialMarking»/>")),
        ("unsupported", marking("Default,1,Red,2")),
        ("unsupported", arc(r#"<type «value="reset"»/>"#)),
        ("unsupported", arc("<inscription>«[2,5]»</inscription>")),
        ("unsupported", second("<«delay»><interval/></delay>")),
        ("unsupported", second("<priority><value>«2»</value></priority>")),
        ("unsupported", second("<timed><value>«true»</value></timed>")),
        ("unsupported", net(r#"<transition id="t" «guard="x &lt; 3"»/>"#)),
        ("unsupported", net(r#"<place id="p" «invariant="&lt;= 4"»/>"#)),
        ("unsupported", net(&format!("{NODES}<«transportArc»/>"))),
        ("several-nets", "<pnml><net/><«net»/></pnml>".into()),
        ("empty", "<pnml><«net»/></pnml>".into()),
        ("unknown-format", "<«html»/>".into()),
        ("bad-amount", marking("-1")),
        ("bad-amount", marking("1,000")),
        ("bad-amount", marking("1.5")),
        ("duplicate", arc("<inscription>2</inscription><inscription>«3»</inscription>")),
        ("duplicate", net(&format!(r#"{NODES}<transition «id="p"»/>"#))),
        ("unknown-name", net(&format!(r#"{NODES}<arc source="p" «target="tt"»/>"#))),
        ("bad-net", net(&format!(r#"{NODES}<«arc» source="t" target="t"/>"#))),
        ("bad-net", net(&format!(r#"{NODES}<«arc» source="t" target="p" type="inhibitor"/>"#))),
        ("bad-net", net(&format!(r#"{NODES}<referencePlace id="r" «ref="r"»/>"#))),
        ("bad-net", net(&format!(r#"{NODES}<referencePlace id="r" «ref="t"»/>"#))),
        ("bad-net", net("<«place»/>")),
        ("opening-above-max", net(r#"<place «id="p"» initialMarking="3" capacity="2"/>"#)),
        ("unknown-version", place(r#"<«toolspecific» tool="multiagent" version="2"/>"#)),
        ("bad-xml", "<pnml>\n<net>«»".into()),
        ("bad-xml", r#"<!DOCTYPE pnml [«<!ENTITY a "aa"»>]><pnml/>"#.into()),
    ];
    insta::assert_snapshot!(refusals(&[], "a.pnml", &cases));
}

#[test]
fn a_file_past_a_limit_is_refused_before_it_is_parsed() {
    let attributes: String = (0..100_000).map(|at| format!(" a{at}='/>'")).collect();
    for inside in ["<page a='/>'>".repeat(100_000), format!("<page{attributes}/>")] {
        let error = read_texts(&[("a.pnml", &net(&inside))], &Options::default()).unwrap_err();
        assert_eq!(error.code(), "too-large");
    }
}

#[test]
fn no_cut_of_a_net_panics_or_reads() {
    for (at, c) in STANDARD.trim_end().char_indices() {
        assert!(read_texts(&[("a.pnml", &STANDARD[..at])], &Options::default()).is_err());
        let damaged = [&STANDARD[..at], &STANDARD[at + c.len_utf8()..]].concat();
        if let Err(error) = read_texts(&[("a.pnml", &damaged)], &Options::default()) {
            assert!(error.line().is_some(), "{error}");
        }
    }
}
