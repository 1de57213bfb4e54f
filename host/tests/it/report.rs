//! The HTML pages.

use crate::support::Scratch;

fn page(scratch: &Scratch) -> String {
    let page = std::fs::read_to_string(scratch.path("page.html")).unwrap();
    for outside in ["<script", "http://", "https://", "src=", "NaN"] {
        assert!(!page.contains(outside), "{outside}");
    }
    page
}

#[test]
fn the_demo_validates_five_generators_and_leads_with_them() {
    let scratch = Scratch::new();
    let text = scratch.ok(&["demo", "--report", "page.html"]);
    assert_eq!(
        text.lines()
            .filter(|line| line.starts_with('X') && line.ends_with(" valid"))
            .count(),
        5,
        "{text}"
    );
    let page = page(&scratch);
    let headings = [
        "Verdicts",
        "The data",
        "The generators",
        "The algebra",
        "Commutators",
        "Decoding",
    ];
    assert!(
        headings
            .map(|heading| page.find(&format!(">{heading}</h")).unwrap())
            .is_sorted()
    );
    // The field, its residual, two curves a generator, the singular values and the scores.
    assert_eq!(page.matches("<figure>").count(), 2 + 2 * 5 + 1 + 1);
}

#[test]
fn names_from_files_stay_text() {
    let scratch = Scratch::new();
    let name = "<b>&amp;.json";
    scratch.ok(&[
        "generate",
        "heat",
        "--batch",
        "1",
        "--missing",
        "0.05",
        "-o",
        name,
    ]);
    scratch.expect(
        1,
        &[
            "verify",
            name,
            "--generator",
            "x*dx",
            "--report",
            "page.html",
        ],
    );
    let page = page(&scratch);
    assert!(page.contains("&lt;b&gt;&amp;amp;.json") && !page.contains("<b>"));
    assert!(page.contains("1 rejected") && page.contains("The nearest symmetry"));
}

#[test]
fn pages_need_no_symmetry_and_no_score() {
    let scratch = Scratch::new();
    scratch.ok(&[
        "discover",
        "--pde",
        "u_t = u_xx + sin(t*x)*u^2 + x",
        "--report",
        "page.html",
    ]);
    assert!(page(&scratch).contains("up to degree 2 is 0"));
    scratch.write("faults.csv", "p,q\n0,0\nnan,1\n");
    scratch.ok(&["decode", "faults.csv", "--report", "page.html"]);
    assert!(page(&scratch).contains("2 rejected"));
}

#[test]
fn a_page_never_replaces_data() {
    let scratch = Scratch::new();
    scratch.write("u.csv", "x,u\n0,1\n1,2\n");
    let message = scratch.refused(&["discover", "--pde", "u_t = u_xx", "--report", "u.csv"]);
    assert!(message.contains("page.html"));
    scratch.ok(&["import", "u.csv"]);
}
