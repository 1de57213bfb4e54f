use liegauge_kernel::Error;
use liegauge_kernel::grid::{Axis, Grid, Lines, Samples};

#[test]
fn a_grid_is_row_major() {
    let axes = [2, 3, 5, 7].map(|len| Axis::bounded(len, 1.0, -0.5));
    let grid = Grid::new(&axes).unwrap();
    assert_eq!(
        grid.lines(1),
        Ok(Lines {
            outer: 2,
            axis: axes[1],
            inner: 35
        })
    );
    assert_eq!(grid.lines(4), Err(Error::NoSuchAxis));
    assert_eq!(
        grid.check(Samples::<256>::zeros(grid).unwrap().values()),
        Ok(())
    );
    assert_eq!(grid.check(&[0.0; 209]), Err(Error::Length));
    assert_eq!(Samples::<209>::zeros(grid), Err(Error::Capacity));
}

#[test]
fn refuses_axes_that_hold_no_grid() {
    let axis = Axis::periodic(1 << 20, 0.0, 1.0);
    assert_eq!(Grid::new(&[]), Err(Error::Rank));
    assert_eq!(Grid::new(&[axis; 5]), Err(Error::Rank));
    assert_eq!(Grid::new(&[axis; 4]), Err(Error::Capacity));
    for bad in [
        Axis { len: 0, ..axis },
        Axis { step: 0.0, ..axis },
        Axis {
            step: 1e308,
            ..axis
        },
        Axis {
            start: f64::NAN,
            ..axis
        },
    ] {
        assert_eq!(Grid::new(&[bad]), Err(Error::Axis));
    }
}
