//! Equations and generators as text.

use liegauge::algebra::Generator;
use liegauge::equation::{Equation, Parameters, Variables};
use liegauge::random::Random;

fn variables() -> Variables {
    Variables::new(&["t", "x"], &["u"]).unwrap()
}

fn parse(text: &str) -> liegauge::Result<Equation> {
    Equation::parse_over(
        text,
        &variables(),
        &Parameters::from([("nu".into(), -0.25)]),
    )
}

/// The residual and its partial derivatives, where the inputs have the given values.
fn evaluate(text: &str, value: impl Fn(&str) -> f64) -> (f64, Vec<(String, f64)>) {
    let equation = parse(text).unwrap();
    let program = equation.programs().next().unwrap();
    let names: Vec<String> = program
        .inputs()
        .iter()
        .map(|&input| variables().input_name(input))
        .collect();
    let point: Vec<f64> = names.iter().map(|name| value(name)).collect();
    let (mut partials, mut scratch) = (point.clone(), vec![0.0; program.gradient_scratch_len()]);
    let residual = program
        .gradient(&point, &mut partials, &mut scratch)
        .unwrap();
    (residual, names.into_iter().zip(partials).collect())
}

fn sample(name: &str) -> f64 {
    let values = [
        ("t", 7.0),
        ("x", 11.0),
        ("u", 2.0),
        ("u_t", 3.0),
        ("u_x", 5.0),
        ("u_xx", 8.0),
        ("u_tx", 13.0),
    ];
    values
        .into_iter()
        .find(|&(known, _)| known == name)
        .unwrap()
        .1
}

#[test]
fn precedence_and_spellings() {
    for (text, residual) in [
        ("u_t + u*u_x = nu*u_xx", 15.0),
        ("u_t + u u_x == nu u_{xx};", 15.0),
        ("u_t − 2u·u_x", -17.0),
        ("-u^2 = 0", -4.0),
        ("u^3^2 - u**-1", 511.5),
        ("u_xx/u/u - u_t - u", -3.0),
        ("nu^2*u + 1e-1*u_x + .5E+1", 5.625),
        ("u_xt - u_tx + u", 2.0),
        ("(x*u^2/2)_x", 112.0),
        ("t*(u_t + u)/(x - 6)", 7.0),
    ] {
        assert_eq!(evaluate(text, sample).0, residual, "{text}");
        let numeric = parse(text).unwrap().to_string();
        assert!(!numeric.contains("nu"));
        assert_eq!(evaluate(&numeric, sample).0, residual, "{numeric}");
    }
}

#[test]
fn partial_and_total_derivatives_match_finite_differences() {
    let functions = [
        "abs", "sqrt", "exp", "ln", "sin", "cos", "tan", "atan", "sinh", "cosh", "tanh",
    ];
    let calls = functions.map(|name| format!("{name}(0.3*u)"));
    for text in calls
        .iter()
        .map(String::as_str)
        .chain(["u^1.5", "2^u", "u^u", "(1 - u)/(1 + u^2)"])
    {
        let at = |u: f64| evaluate(text, |_| u).0;
        let slope = (at(2.0 + 1e-5) - at(2.0 - 1e-5)) / 2e-5;
        assert!(
            (evaluate(text, sample).1[0].1 - slope).abs() < 1e-8,
            "{text}"
        );
        assert!(
            (evaluate(&format!("({text})_x"), sample).0 / sample("u_x") - slope).abs() < 1e-8,
            "{text}"
        );
    }
}

#[test]
fn errors_point_at_the_column() {
    for (text, column, cause) in [
        ("u_t + * u", 7, "expected a number"),
        ("u_t = mu*u_xx", 7, "--param mu="),
        ("u_t = (u_xx", 12, "')' for column 7"),
        ("u_t = u_xx)", 11, "closes nothing"),
        ("u_t = u_yy", 7, "no axis y"),
        ("u_t = 0,1*u_xx", 8, "decimals with '.'"),
        ("u_t = u(1 - u)", 7, "write u*("),
        ("u_t = 1/2 u", 11, "above or below"),
        ("u_t = u/(1 - 1)", 8, "divides by zero"),
        ("u_t = 1e999*u", 7, "not a finite number"),
        ("u_t = sqrt(-1)*u", 7, "not a finite number"),
        ("u_t = u_x; t = x", 12, "nothing about any field"),
        ("u_t = u = 0", 9, "expected an operator"),
        ("u_xxxxxxxxx", 1, "order"),
        ("", 1, "expected a number"),
    ] {
        let message = parse(text).unwrap_err().to_string();
        assert!(
            message.contains(&format!("column {column}:")) && message.contains(cause),
            "{text}: {message}"
        );
    }
}

#[test]
fn limits_hold() {
    assert!(parse(&format!("{}u{}", "(".repeat(60), ")".repeat(60))).is_ok());
    let huge = [
        "(".repeat(5000),
        "-".repeat(5000),
        "u^".repeat(5000),
        "u + ".repeat(100_000),
        format!("{}u{}", "sin(".repeat(50), ")_xxxxxxxx".repeat(50)),
    ];
    for text in huge {
        assert!(parse(&text).unwrap_err().to_string().len() < 500);
    }
}

#[test]
fn variables_come_from_the_text() {
    let names = |text| {
        Equation::parse(text, &Parameters::new())
            .unwrap()
            .variables()
            .names()
            .join(" ")
    };
    assert_eq!(names("h_t + (h*v)_x = 0; v_t + v*v_x + h_x = 0"), "t x h v");
    assert_eq!(names("phi_yy + phi_xx = 0"), "x y phi");
    assert_eq!(names("c_1_t = w; w = x*c_1_zz"), "t x z c_1 w");
    let conserved = "h_t + (h*u)_x = 0; (h*u)_t + (h*u^2 + g*h^2/2)_x = 0";
    assert_eq!(
        names("h_t + (h*u)_x; (h*u)_t + (h*u^2 + sqrt(pi)*h^2)_x"),
        "t x h u"
    );
    // A forgotten parameter never becomes a field.
    let message = |text| {
        Equation::parse(text, &Parameters::new())
            .unwrap_err()
            .to_string()
    };
    assert!(message(conserved).contains("which of g, u are fields"));
    assert!(message("u_t = (k*u_x)_x;").contains("--param k="));
    assert!(message("u_t = u_rr").contains("the axes are named t, x, y and z"));

    let generators = Generator::parse_list_alone("u*dx; depth*ddepth + ∂_t").unwrap();
    assert_eq!(generators[1].variables().names(), ["t", "x", "u", "depth"]);
}

#[test]
fn generators_read_back_as_they_print() {
    let read = |text: &str| Generator::parse(text, &variables());
    for (text, formula) in [
        ("(t) dt + (x/2) dx + (-u/2) du", "2*t*dt + x*dx - u*du"),
        (
            "t*(t*∂t + x ∂_x) + (x - t*u)*du",
            "t^2*dt + t*x*dx + (x - t*u)*du",
        ),
        ("-dx*(1 + 0.001*x)", "(1 + 0.001*x)*dx"),
        ("t*dt + (-1 - u)*du", "t*dt - (1 + u)*du"),
        ("t*dx + du/6", "6*t*dx + du"),
        ("dt + 1.5e-20*du", "dt + 1.5e-20*du"),
    ] {
        assert_eq!(read(text).unwrap().formula(), formula);
        assert_eq!(read(formula).unwrap().formula(), formula);
    }
    for (text, cause) in [
        ("x", "moves nothing"),
        ("dx - dx", "moves nothing"),
        ("dx + 1", "needs a direction"),
        ("dx*du", "cannot be multiplied"),
        ("sin(x)*dx", "polynomials"),
        ("dx/x", "polynomials"),
        ("dy", "dy is not"),
        ("x^17*dx", "degree"),
    ] {
        assert!(
            read(text).unwrap_err().to_string().contains(cause),
            "{text}"
        );
    }
}

#[test]
fn random_text_is_read_or_refused() {
    let pieces = [
        "u", "u_x", "_t", "nu", "dx", "x", "2", "1e308", "(", ")", "+", "-", "*", "/", "^", "=",
        ";", "sin(", "∂", "_{", "}", " ",
    ];
    let mut random = Random::new(3);
    let mut read = 0;
    for _ in 0..30_000 {
        let text: String = (0..random.below(9))
            .map(|_| pieces[random.below(pieces.len())])
            .collect();
        if let Ok(equation) = parse(&text) {
            assert!(
                parse(&equation.to_string()).is_ok(),
                "{text} became {equation}"
            );
            read += 1;
        }
        let _ = Equation::parse(&text, &Parameters::new());
        let _ = Generator::parse(&text, &variables());
    }
    assert!(read > 100);
}
