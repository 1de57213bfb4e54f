//! Algebras of given equations, against the classical results for them.

use liegauge::algebra::{Closure, Frame, Generator, SpanComparison, project};
use liegauge::discover::{algebra, defect};
use liegauge::equation::{Equation, Parameters};
use liegauge::json::Map;
use liegauge::random::Random;

#[track_caller]
fn assert_algebra(pde: &str, expected: &str, parameters: &Parameters) {
    let equation = Equation::parse(pde, parameters).unwrap();
    let expected = Generator::parse_list(expected, equation.variables(), parameters).unwrap();
    let found = algebra(&equation, 2).unwrap().generators;
    let formulas: Vec<String> = found.iter().map(Generator::formula).collect();
    assert_eq!(found.len(), expected.len(), "{equation}: {formulas:#?}");
    let [a, b] = [expected, found].map(|list| Generator::to_family(&list, 2, Map::new()).unwrap());
    let angle = SpanComparison::new(&a, &b).unwrap().largest_angle();
    assert!(angle < 1e-10, "{equation}: angle {angle}: {formulas:#?}");
}

#[test]
fn scalar_equations() {
    for (pde, generators) in [
        ("u_t + u^2*u_x + u_xxx = 0", "dt; dx; 3*t*dt + x*dx - u*du"),
        ("u_t = (u^2*u_x)_x", "dt; dx; 2*t*dt + x*dx; x*dx + u*du"),
        (
            "u_t = (u^(-4/3)*u_x)_x",
            "dt; dx; 2*t*dt + x*dx; 2*x*dx - 3*u*du; x^2*dx - 3*x*u*du",
        ),
        ("u_t = (exp(u)*u_x)_x", "dt; dx; 2*t*dt + x*dx; x*dx + 2*du"),
        ("u_t = u_xx + exp(u)", "dt; dx; 2*t*dt + x*dx - 2*du"),
        ("u_t = u_xx + u^3", "dt; dx; 2*t*dt + x*dx - u*du"),
        (
            "u_t = u_xx/(1 + u_x^2)",
            "dt; dx; du; 2*t*dt + x*dx + u*du; u*dx - x*du",
        ),
        (
            "u_t = (atan(u_x))_x",
            "dt; dx; du; 2*t*dt + x*dx + u*du; u*dx - x*du",
        ),
        ("u_tt - u_xx + sin(u) = 0", "dt; dx; x*dt + t*dx"),
        ("u_xt = sinh(u)", "dt; dx; t*dt - x*dx"),
        (
            "u_xt = exp(u)",
            "dt; dx; t*dt - du; x*dx - du; t^2*dt - 2*t*du; x^2*dx - 2*x*du",
        ),
        (
            "u_xt = 0",
            "dt; t*dt; t^2*dt; dx; x*dx; x^2*dx; du; t*du; t^2*du; x*du; x^2*du; u*du",
        ),
        (
            "u_t = u^3*u_xxx",
            "dt; dx; x*dx + u*du; 3*t*dt - u*du; x^2*dx + 2*x*u*du",
        ),
        ("u_t + u_x + u*u_x = u_txx", "dt; dx; t*dt - (u + 1)*du"),
        (
            "u_t - u_txx + 3*u*u_x = 2*u_x*u_xx + u*u_xxx",
            "dt; dx; t*dt - u*du",
        ),
        (
            "u_t + 6*u*u_x + u_xxx + u/(2*t) = 0",
            "dx; 3*t*dt + x*dx - 2*u*du",
        ),
        (
            "u_tt + (u*u_x)_x + u_xxxx = 0",
            "dt; dx; 2*t*dt + x*dx - 2*u*du",
        ),
        ("u_t + abs(u)*u_x = u_xx", "dt; dx; 2*t*dt + x*dx - u*du"),
        (
            "u_t = (abs(u)*u_x)_x",
            "dt; dx; 2*t*dt + x*dx; x*dx + 2*u*du",
        ),
        (
            "u_t = (abs(u_x)*u_x)_x",
            "dt; dx; du; t*dt - u*du; x*dx + 3*u*du",
        ),
        ("u_t = u_xx + log(u - 1000)", "dt; dx"),
        ("u_t = (u^3 - u - u_xx)_xx", "dt; dx"),
        (
            "(u_x/sqrt(1 + u_x^2 + u_y^2))_x + (u_y/sqrt(1 + u_x^2 + u_y^2))_y = 0",
            "dx; dy; du; y*dx - x*dy; u*dx - x*du; u*dy - y*du; x*dx + y*dy + u*du",
        ),
    ] {
        assert_algebra(pde, generators, &Parameters::new());
    }
}

#[test]
fn systems_of_mixed_order() {
    assert_algebra(
        "u_t + u*u_x + v*u_y + p_x = 0.01*(u_xx + u_yy); \
         v_t + u*v_x + v*v_y + p_y = 0.01*(v_xx + v_yy); u_x + v_y = 0",
        "dt; dx; dy; t*dx + du; t*dy + dv; dp; t*dp; t^2*dp; \
         t^2*dx + 2*t*du - 2*x*dp; t^2*dy + 2*t*dv - 2*y*dp; \
         y*dx - x*dy + v*du - u*dv; 2*t*dt + x*dx + y*dy - u*du - v*dv - 2*p*dp",
        &Parameters::new(),
    );
    // Burgers' algebra, prolonged to v = u_x.
    assert_algebra(
        "u_t + u*v = u_xx; v = u_x",
        "dt; dx; t*dx + du; 2*t*dt + x*dx - u*du - 2*v*dv; t^2*dt + t*x*dx + (x - t*u)*du + (1 - 2*t*v)*dv",
        &Parameters::new(),
    );
}

/// The Galilean group and three scalings.
#[test]
fn gas_dynamics_in_conservation_form() {
    assert_algebra(
        "r_t + (r*u)_x + (r*v)_y = 0; \
         (r*u)_t + (r*u^2 + p)_x + (r*u*v)_y = 0; (r*v)_t + (r*u*v)_x + (r*v^2 + p)_y = 0; \
         (p/0.4 + r*(u^2 + v^2)/2)_t + (u*(3.5*p + r*(u^2 + v^2)/2))_x \
         + (v*(3.5*p + r*(u^2 + v^2)/2))_y = 0",
        "dt; dx; dy; t*dx + du; t*dy + dv; y*dx - x*dy + v*du - u*dv; \
         t*dt + x*dx + y*dy; r*dr + p*dp; t*dt - u*du - v*dv - 2*p*dp",
        &Parameters::new(),
    );
}

/// The generators follow from the unit-coefficient ones by rescaling t, x and u.
#[test]
fn coefficients_of_any_size() {
    let mut random = Random::new(1);
    for round in 0..20 {
        // The first rounds visit the corners.
        let mut exponent = |bit: usize| match round {
            0..16 => [-4.0, 3.0][round >> bit & 1],
            _ => random.uniform(-4.0, 3.0),
        };
        let value = |(bit, name): (usize, &str)| (name.to_string(), libm::exp10(exponent(bit)));
        let parameters: Parameters = ["a", "b", "c", "k"]
            .into_iter()
            .enumerate()
            .map(value)
            .collect();
        for (pde, generators) in [
            (
                "u_t + c*u_x = a*u_xx",
                "dt; dx; du; u*du; (x - c*t)*du; 2*t*dt + (x + c*t)*dx; \
                 2*a*t*dx - (x - c*t)*u*du; ((x - c*t)^2 + 2*a*t)*du",
            ),
            (
                "u_t + b*u*u_x = a*u_xx",
                "dt; dx; b*t*dx + du; 2*t*dt + x*dx - u*du; t^2*dt + t*x*dx + (x/b - t*u)*du",
            ),
            (
                "u_t = a*u_xx + b*u_x^2",
                "dt; dx; du; 2*t*dt + x*dx; 2*b*t*dx - x*du; 4*b*t*(t*dt + x*dx) - (x^2 + 2*a*t)*du",
            ),
            (
                "u_t + c*u_x + b*u*u_x + a*u_xxx = 0",
                "dt; dx; b*t*dx + du; 3*t*dt + x*dx - 2*(u + c/b)*du",
            ),
            (
                "u_t + c*u_x + b*u*u_x + a*u_xx + k*u_xxxx = 0",
                "dt; dx; b*t*dx + du",
            ),
            (
                "u_t + c*u_x + b*u*u_x + k*u_xxx = a*u_xx",
                "dt; dx; b*t*dx + du",
            ),
            ("u_t + c*u_x = a*u_xx + b*u - k*u^2", "dt; dx"),
            ("u_t + b*u*u_x = a*u_xx + c*u - k*u^3", "dt; dx"),
            ("u_t = a*u_xx + b*u + c*u^2 - k*u^3", "dt; dx"),
        ] {
            assert_algebra(pde, generators, &parameters);
        }
    }
}

#[test]
fn an_equation_may_have_no_symmetry() {
    let equation = Equation::parse("u_t = u_xx + sin(t*x)*u^2 + x", &Parameters::new()).unwrap();
    assert!(algebra(&equation, 2).unwrap().generators.is_empty());
}

#[test]
fn contradictions_and_huge_requests_are_refused() {
    let message = |pde, degree| {
        algebra(&Equation::parse(pde, &Parameters::new()).unwrap(), degree)
            .unwrap_err()
            .to_string()
    };
    assert!(message("u_t^2 + u_x^2 + 1 = 0", 2).contains("no regular real point"));
    assert!(message("u_t = u_x; u_t = u_x + 1", 2).contains("no regular real point"));
    assert!(message("u_t = u_xx + u_yy + u_zz", 8).contains("lower --degree"));
}

/// The phase and Galilean symmetries need equal coefficients, which a fit gives only roughly.
#[test]
fn the_rank_follows_a_fitted_equations_uncertainty() {
    let pde = "u_t = -0.5003*v_xx - 1.001*u^2*v - 0.9992*v^3; v_t = 0.4998*u_xx + 0.9995*u^3 + 1.0007*u*v^2";
    let equation = Equation::parse(pde, &Parameters::new()).unwrap();
    assert_eq!(algebra(&equation, 2).unwrap().generators.len(), 3);
    let found = algebra(&equation.clone().fitted(5e-3), 2)
        .unwrap()
        .generators;
    let terms: Vec<usize> = found
        .iter()
        .map(|generator| generator.terms().count())
        .collect();
    assert_eq!(terms, [1, 1, 2, 4, 3]);
    let galilean = Generator::parse("t*dx - x*v*du + x*u*dv", equation.variables()).unwrap();
    assert!(project(&galilean, &found).1 < 2e-3);
}

#[test]
fn the_defect_tells_true_from_nearly_true_in_any_frame() {
    let equation = Equation::parse("u_t + u*u_x = 0.001*u_xx", &Parameters::new()).unwrap();
    for (centre, scale) in [(0.0, 1.0), (0.0, 1e-3), (1e3, 1.0), (5.0, 1e3)] {
        let frame = Frame {
            centre: vec![centre; 3],
            scale: vec![scale; 3],
        };
        let of = |text| {
            defect(
                &equation,
                &Generator::parse(text, equation.variables()).unwrap(),
                &frame,
            )
            .unwrap()
        };
        for text in [
            "dt",
            "t*dx + du",
            "2*t*dt + x*dx - u*du",
            "t^2*dt + t*x*dx + (x - t*u)*du",
        ] {
            assert!(of(text) < 1e-12, "{text} in {frame:?}: {}", of(text));
        }
        for text in [
            "x*dx",
            "(1 + 0.001*x)*dx",
            "2.1*t*dt + x*dx - u*du",
            "t*dt + x*dx",
            "du",
        ] {
            assert!(of(text) > 1e-5, "{text} in {frame:?}: {}", of(text));
        }
    }
}

#[test]
fn brackets_of_sl2() {
    let equation = Equation::parse("u_x = u", &Parameters::new()).unwrap();
    let closure = |text| {
        let list = Generator::parse_list(text, equation.variables(), &Parameters::new()).unwrap();
        Closure::new(&Generator::to_family(&list, 2, Map::new()).unwrap()).unwrap()
    };
    let sl2 = closure("dx; x*dx; x^2*dx");
    let brackets = [(0, 1), (0, 2), (1, 2)].map(|(i, j)| sl2.bracket_text(i, j));
    assert_eq!(brackets, ["X1", "2*X2", "X3"]);
    assert!(sl2.residual() < 1e-15 && sl2.jacobi_residual() < 1e-15);
    // [dx, x^2 dx] = 2x dx is odd, so it is orthogonal to both.
    assert!((closure("dx; x^2*dx").residual() - 1.0).abs() < 1e-11);
}
