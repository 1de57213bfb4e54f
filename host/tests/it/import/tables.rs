//! CSV as people and spreadsheets save it.

use liegauge::files::Table;

use super::*;

/// The pattern of `make.py` on 3 times and 4 points, as `t,x,u` rows in a scrambled order.
fn long() -> String {
    let row = |i: i32| {
        format!(
            "{:?},{:?},{}\n",
            0.5 * f64::from(i / 4),
            0.25 * f64::from(i % 4) - 1.0,
            i / 4 * 10 + i % 4
        )
    };
    format!(
        "t,x,u\n{}",
        (0..12).map(|i| row(i * 5 % 12)).collect::<String>()
    )
}

const MATRIX: &str = "0,1,2,3\n10,11,12,13\n20,21,22,23\n";
const FRAMED: &str = "t\\x,-1,-0.75,-0.5,-0.25\n0,0,1,2,3\n0.5,10,11,12,13\n1,20,21,22,23\n";
const RANGES: &str = "--dims time,x --range time=0:1,x=-1:-0.25";

#[track_caller]
fn read(content: impl AsRef<[u8]>, flags: &str) -> FieldBatch {
    let scratch = Scratch::new();
    scratch.write("u.csv", content);
    import(&scratch, "u.csv", flags)
}

#[test]
fn every_dialect_gives_the_same_field() {
    for (text, flags) in [(&*long(), ""), (MATRIX, RANGES), (FRAMED, "")] {
        let quoted = format!(
            "\"{}\"",
            text.trim().replace(',', "\",\"").replace('\n', "\"\n\"")
        );
        let texts = [
            text.trim().to_uppercase(),
            text.replace(',', ";").replace('.', ","),
            format!("sep=;\r\n{}", text.replace(',', ";").replace('\n', "\r\n")),
            text.replace(',', "\t").replace('-', "\u{2212}"),
            text.replace(',', "   ").replace('\n', " \r\n  "),
            text.replace(',', " , ").replace('\n', "\r"),
            text.replace('\n', ",\n\n,,,\n"),
            format!("\u{feff}Heat run 7,,\nnu,0.1,\n\n{text}# end\n"),
            quoted.replace('.', ","),
        ];
        let utf16 = format!("\u{feff}{text}")
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect();
        for content in texts.map(String::into_bytes).into_iter().chain([utf16]) {
            println!("{}", String::from_utf8_lossy(&content));
            let field = read(content, flags);
            assert_pattern(&field, &[1, 3, 4, 1], 0);
            assert_eq!(field.var_names, ["u"]);
        }
    }
}

#[test]
fn headers_may_be_worded_in_many_ways() {
    for (header, flags) in [
        ("# t,x,u", ""),
        ("Time (s),X [m],Temperature", ""),
        ("t,x,T", ""),
        ("Heat, run A, clean\nt,x,u\ns,m,K", ""),
        ("t,x,u\n(s),(m),(K)", ""),
        ("", "--coord t=1,x=2"),
        ("", "--coord t=1,x=2 --var u=3"),
        ("when,where,what", "--coord t=when,x=where"),
    ] {
        assert_pattern(
            &read(long().replace("t,x,u", header), flags),
            &[1, 3, 4, 1],
            0,
        );
    }
    for (text, flags) in [
        (FRAMED.replace("t\\x", ""), "--dims time,x"),
        (
            FRAMED.replace("t\\x", "0"),
            "--coord time=first-column,x=first-row",
        ),
        (FRAMED.replace("\\x", "").replace(",-", ",x=-"), ""),
        (format!("a,b,c,d\n{MATRIX}"), RANGES),
        (
            format!("-1,-0.75,-0.5,-0.25\n{MATRIX}"),
            "--coord x=first-row --range t=0:1",
        ),
    ] {
        assert_pattern(&read(text, flags), &[1, 3, 4, 1], 0);
    }
}

#[test]
fn long_rows_hold_batches_fields_and_gaps() {
    let mut text = ",V,y,run,x,note,u\n".to_owned();
    for i in (1..12).rev() {
        let (run, x, y) = (i / 6, f64::from(i / 2 % 3), f64::from(i % 2));
        let u = f64::from(100 * run) + x + y / 4.0;
        let v = if i == 5 {
            "NA".into()
        } else {
            (u + 1000.0).to_string()
        };
        writeln!(
            text,
            "{i},{v},{},{},{},fine,{u}",
            2.0 * y,
            9 + run,
            x / 4.0 - 1.0
        )
        .unwrap();
    }
    assert_eq!(read(&text, "").var_names, ["v", "u"]);
    let field = read(&text, "--var u,v");
    assert_pattern(&field, &[2, 3, 2, 2], 3);
    assert_eq!(operations(&field), ["import", "absent_rows_missing"]);
}

#[test]
fn coordinates_that_differ_by_rounding_are_one() {
    let field = read(
        "t,x,u\n0,0,1\n0,0.3,2\n1,-0.0,3\n1,0.30000000000000004,4\n",
        "",
    );
    assert_eq!(field.values.data(), [1.0, 2.0, 3.0, 4.0]);
}

#[test]
fn numbers_are_read_however_they_are_spelled() {
    let text = "a;b\n1;Inf\n1;-infinity\n1;NaN\n1;1,5E+3\n1;1.234,5\n1;1 234\n1;1,234\n1;2D-1\n1;+,5\n1;117,63331139400017\n";
    let mut table = Table::new(text.as_bytes()).unwrap();
    let mut found = Vec::new();
    while let Some(row) = table.next_row().unwrap() {
        found.push(row.number(1).unwrap().to_string());
    }
    assert_eq!(
        found.join(" "),
        "inf -inf NaN 1500 1234.5 1234 1.234 0.2 0.5 117.63331139400017"
    );
}

#[test]
fn bad_and_ambiguous_tables_name_the_line() {
    let scattered = (0..40).fold("t,x,u\n".to_owned(), |text, i| format!("{text}{i},{i},1\n"));
    let cases: [(&str, &[&str]); 13] = [
        ("x;u\n0,5;4.25\n1;1.500\n", &["line 3", "\"1.500\""]),
        (
            "#DIV/0!,#DIV/0!,#DIV/0!\n1,2,3\n4,5,6\n",
            &["line 1", "#DIV/0!"],
        ),
        ("1,bad,bad\n1,2,3\n4,5,6\n", &["line 1", "bad"]),
        (
            "x;u\r\n\r\n0;1,234\r\n1;2\r\n",
            &["line 3", "\"1,234\"", "thousands"],
        ),
        ("x;u\n0,5;1.234\n1;2\n", &["line 2", "\"1.234\""]),
        ("x,u\n0,1\n\n1,oops\n2,3", &["line 4, column u", "oops"]),
        ("x,u\n0,1\n#DIV/0!,2\n", &["line 3", "#DIV/0!"]),
        ("x,u\n0,1\n1,2\n0,3", &["line 4", "line 2"]),
        ("x,u\n0,1\n1,2\n2\n", &["line 4", "1 cells"]),
        ("x,u\n0,5,1,5\n1,5,2,5\n", &["line 2", "4 cells"]),
        ("x,u\nnan,1\n1,2\n", &["line 2", "finite"]),
        (MATRIX, &["--dims"]),
        (&scattered, &["not on a grid"]),
    ];
    for (text, words) in cases {
        let scratch = Scratch::new();
        scratch.write("u.csv", text);
        refused(&scratch, "u.csv", "", words);
    }
}

#[test]
fn units_in_a_spaced_header_are_no_columns() {
    let text = long().replace(',', "  ");
    let text = text.replace("t  x  u", "% Nodes: 12\n% t [s]  x [m]  u (K)");
    assert_pattern(&read(text, ""), &[1, 3, 4, 1], 0);
}

#[test]
fn a_table_without_names_says_how_to_give_them() {
    let scratch = Scratch::new();
    scratch.write("long.csv", long().replace("t,x,u\n", ""));
    refused(&scratch, "long.csv", "", &["--coord time=1,x=2"]);
    scratch.write("pandas.csv", "0,1,2\n0.5,1.5,2.5\n3.5,4.5,5.5\n");
    refused(&scratch, "pandas.csv", RANGES, &["--coord x=first-row"]);
    let field = import(
        &scratch,
        "pandas.csv",
        &format!("{RANGES} --coord x=first-row"),
    );
    assert_eq!(field.values.data(), [0.5, 1.5, 2.5, 3.5, 4.5, 5.5]);
}
