//! The equations that can be generated, with domains on which they are well resolved.

use std::f64::consts::TAU;

/// An equation on a periodic box, and the kind of initial data that suits it.
#[derive(Debug)]
pub struct Model {
    /// What `generate` calls it.
    pub name: &'static str,
    /// One equation a field, each solved for that field's highest time derivative.
    pub equation: &'static str,
    /// Each parameter's name, default and least well-posed value.
    pub parameters: &'static [(&'static str, f64, f64)],
    /// Each field's name, and its typical mean and amplitude at the start.
    pub(super) fields: &'static [(&'static str, f64, f64)],
    /// The number of space dimensions.
    pub(super) rank: usize,
    /// The period of every space axis.
    pub(super) length: f64,
    /// The highest mode of the initial data.
    pub(super) modes: usize,
    pub(super) duration: f64,
    pub(super) times: usize,
    pub(super) points: usize,
}

const ANY: f64 = f64::NEG_INFINITY;

const HEAT: Model = Model {
    name: "heat",
    equation: "u_t = nu*u_xx",
    parameters: &[("nu", 0.1, 0.0)],
    fields: &[("u", 0.5, 1.0)],
    rank: 1,
    length: TAU,
    modes: 5,
    duration: 1.0,
    times: 101,
    points: 128,
};

const HEAT_2D: Model = Model {
    name: "heat-2d",
    equation: "u_t = nu*(u_xx + u_yy)",
    rank: 2,
    modes: 3,
    times: 41,
    points: 48,
    ..HEAT
};

/// Every model.
pub const MODELS: &[Model] = &[
    HEAT,
    Model {
        name: "burgers",
        equation: "u_t + u*u_x = nu*u_xx",
        modes: 3,
        points: 256,
        ..HEAT
    },
    Model {
        name: "kdv",
        equation: "u_t + 6*u*u_x + beta*u_xxx = 0",
        parameters: &[("beta", 1.0, ANY)],
        fields: &[("u", 0.1, 0.3)],
        length: 5.0 * TAU,
        modes: 4,
        duration: 2.0,
        points: 256,
        ..HEAT
    },
    Model {
        name: "kuramoto-sivashinsky",
        equation: "u_t + u*u_x + u_xx + nu*u_xxxx = 0",
        parameters: &[("nu", 1.0, 0.0)],
        fields: &[("u", 0.2, 1.5)],
        length: 8.0 * TAU,
        modes: 6,
        duration: 8.0,
        points: 256,
        ..HEAT
    },
    Model {
        name: "fisher-kpp",
        equation: "u_t = nu*u_xx + r*u*(1 - u)",
        parameters: &[("nu", 0.05, 0.0), ("r", 1.0, ANY)],
        fields: &[("u", 0.4, 0.24)],
        duration: 2.0,
        ..HEAT
    },
    Model {
        name: "advection-diffusion",
        equation: "u_t + c*u_x = nu*u_xx",
        parameters: &[("c", 0.75, ANY), ("nu", 0.05, 0.0)],
        ..HEAT
    },
    Model {
        name: "potential-burgers",
        equation: "u_t = nu*u_xx + u_x^2",
        parameters: &[("nu", 1.0, 0.0)],
        length: 2.0 * TAU,
        fields: &[("u", 0.5, 1.5)],
        modes: 4,
        duration: 0.5,
        ..HEAT
    },
    Model {
        name: "variable-burgers",
        equation: "u_t + u*u_x = nu*(1 + t)*u_xx",
        modes: 3,
        points: 256,
        ..HEAT
    },
    Model {
        name: "variable-heat",
        equation: "u_t = nu*(1 + 0.5*sin(x))*u_xx",
        ..HEAT
    },
    Model {
        name: "sine-gordon",
        equation: "u_tt = u_xx - m*sin(u)",
        parameters: &[("m", 1.0, ANY)],
        fields: &[("u", 0.5, 2.0)],
        length: 3.0 * TAU,
        duration: 4.0,
        ..HEAT
    },
    Model {
        name: "schroedinger",
        equation: "u_t = -0.5*v_xx - kappa*(u^2 + v^2)*v; v_t = 0.5*u_xx + kappa*(u^2 + v^2)*u",
        parameters: &[("kappa", 1.0, ANY)],
        fields: &[("u", 0.3, 0.6), ("v", 0.2, 0.6)],
        length: 2.0 * TAU,
        modes: 4,
        points: 256,
        ..HEAT
    },
    Model {
        name: "shallow-water",
        equation: "h_t + v*h_x + h*v_x = 0; v_t + v*v_x + g*h_x = 0",
        parameters: &[("g", 1.0, 0.0)],
        fields: &[("h", 1.0, 0.2), ("v", 0.2, 0.2)],
        modes: 3,
        duration: 0.5,
        points: 256,
        ..HEAT
    },
    Model {
        name: "reaction-diffusion",
        equation: "u_t = nu*u_xx + u - (u^2 + v^2)*(u - beta*v); v_t = nu*v_xx + v - (u^2 + v^2)*(v + beta*u)",
        parameters: &[("nu", 0.1, 0.0), ("beta", 1.0, ANY)],
        fields: &[("u", 0.3, 0.7), ("v", 0.2, 0.7)],
        modes: 3,
        points: 256,
        ..HEAT
    },
    HEAT_2D,
    Model {
        name: "wave-2d",
        equation: "u_tt = c^2*(u_xx + u_yy)",
        parameters: &[("c", 1.0, ANY)],
        duration: 2.0,
        ..HEAT_2D
    },
    Model {
        name: "heat-3d",
        equation: "u_t = nu*(u_xx + u_yy + u_zz)",
        rank: 3,
        modes: 2,
        times: 25,
        points: 32,
        ..HEAT_2D
    },
];
