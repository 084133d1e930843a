//! `nestrel convert`.

use crate::cli::{EXAMPLE, Folder};

#[test]
fn converted_definitions_convert_to_themselves() {
    let once = Folder::with(&[]).run(&["convert", EXAMPLE, "--to", "ats"]).stdout;
    assert_eq!(once.matches("NestedWordAutomaton").count(), 3);
    let twice = Folder::with(&[("once.ats", &once)]).run(&["convert", "once.ats", "--to", "ats"]);
    assert_eq!(twice.parts(), (0, once.as_str(), ""));
}

#[test]
fn one_automaton_can_be_picked() {
    let convert = |name| Folder::with(&[]).run(&["convert", EXAMPLE, "--to", "DOT", "--automaton", name]);
    let drawing = convert("yStaysOne").stdout;
    assert!(drawing.starts_with("digraph \"yStaysOne\" {\n") && drawing.matches("digraph").count() == 1);
    let unknown = convert("z");
    assert_eq!(unknown.code, 2);
    assert!(unknown.stderr.ends_with("defines no automaton `z`, only program, xStaysNatural, yStaysOne\n"));
}

#[test]
fn a_file_without_automata_is_refused() {
    let outcome = Folder::with(&[("plain.ats", "print(1);")]).run(&["convert", "plain.ats", "--to", "dot"]);
    assert_eq!(outcome.parts(), (2, "", "error: plain.ats defines no automaton\n"));
}

#[test]
fn buchi_automata_convert_among_their_formats() {
    let folder = Folder::with(&[("often.ba", "p\na,p->q\nb,p->p\nb,q->p\nq\n"), ("other.ba", "c,r->r")]);
    let mut file = "often.ba".to_owned();
    for format in ["hoa", "ats", "ba"] {
        let run = folder.run(&["convert", &file, "--to", format]);
        file = format!("copy.{format}");
        std::fs::write(folder.path(&file), run.stdout).unwrap();
    }
    assert!(folder.nestrel("compare copy.ba often.ba").stdout.starts_with("YES\n"));
    assert!(folder.read("copy.ats").starts_with("NestedWordAutomaton often = ("));
    let united = folder.nestrel("convert other.ba --to hoa --alphabet-with often.ba").stdout;
    assert!(united.contains("AP: 3 \"a\" \"b\" \"c\"\n"), "{united}");
    let refused = folder.nestrel("convert often.ba --to trs");
    assert_eq!(
        refused.parts(),
        (2, "", "error: often.ba holds automata, which convert to ats, ba, hoa, mata or dot\n")
    );
    let several = folder.run(&["convert", EXAMPLE, "--to", "ba"]);
    assert!(several.code == 2 && several.stderr.contains("choose with --automaton among program, "));
}
