use liegauge_kernel::grid::Axis;
use liegauge_kernel::weak::{Layout, Windows};
use liegauge_kernel::{Error, Isa, NAN, canonical};

pub fn average(isa: Isa, windows: &[Windows], samples: &[f64]) -> Vec<f64> {
    let layout = Layout::new(windows).unwrap();
    let mut out = vec![0.0; layout.count()];
    let mut scratch = vec![NAN; layout.scratch_len()];
    layout
        .average(isa, samples, &mut out, &mut scratch)
        .unwrap();
    out
}

/// One axis of `docs/spec/weak.md`, read plainly.
fn plain(windows: &Windows, len: usize, inner: usize, input: &[f64]) -> Vec<f64> {
    let h = windows.half_width() as f64;
    let bump = |k: usize| {
        let s = (k as f64 + 1.0 - h) / h;
        let b2 = (1.0 - s * s) * (1.0 - s * s);
        (b2 * b2) * (b2 * b2) * b2
    };
    let total: f64 = (0..windows.width()).map(bump).sum();
    let mut out = Vec::new();
    for block in input.chunks(len * inner) {
        for start in (0..windows.count()).map(|window| windows.start(window)) {
            out.extend((0..inner).map(|column| {
                let term = |k| bump(k) / total * block[(start + k) % len * inner + column];
                canonical((0..windows.width()).fold(0.0, |sum, k| sum + term(k)))
            }));
        }
    }
    out
}

#[test]
fn every_path_gives_the_specified_bits() {
    let shapes: [&[usize]; 6] = [
        &[40],
        &[37, 70],
        &[9, 21, 35],
        &[11, 18, 1],
        &[6, 7, 9, 19],
        &[1, 5],
    ];
    for (shape, periodic) in shapes.into_iter().flat_map(|s| [(s, false), (s, true)]) {
        let windows = |&len: &usize| {
            let axis = Axis::bounded(len, 0.0, 1.0);
            Windows::new(
                &Axis { periodic, ..axis },
                1 + len / 5,
                1 + len % 3,
                len / 9,
            )
            .unwrap()
        };
        let windows: Vec<_> = shape.iter().map(windows).collect();
        let mut samples: Vec<_> = (0..shape.iter().product())
            .map(|i| libm::sin(i as f64 * 1.7))
            .collect();
        samples[3] = -NAN;

        let mut expected = samples.clone();
        for (axis, windows) in windows.iter().enumerate().skip(1) {
            let inner = shape[axis + 1..].iter().product();
            expected = plain(windows, shape[axis], inner, &expected);
        }
        expected = plain(&windows[0], shape[0], expected.len() / shape[0], &expected);

        let bits = |values: &[f64]| values.iter().map(|v| v.to_bits()).collect::<Vec<_>>();
        for isa in Isa::available() {
            let actual = average(isa, &windows, &samples);
            assert_eq!(bits(&actual), bits(&expected), "{shape:?} {periodic}");
        }
    }
}

#[test]
fn a_window_has_the_moments_of_its_function() {
    // The second moment of (1 - s²)^10 on [-1, 1] is 1/23.
    let windows = Windows::new(&Axis::bounded(101, 0.0, 1.0), 30, 7, 4).unwrap();
    let squares: Vec<_> = (0..101).map(|i| f64::from(i * i)).collect();
    let averages = average(Isa::detect(), &[windows], &squares);
    assert_eq!(averages.len(), 5);
    for (window, average) in averages.iter().enumerate() {
        let centre = (windows.start(window) + 29) as f64;
        assert!((average - centre * centre - 900.0 / 23.0).abs() < 1e-10);
    }
}

#[test]
fn exactly_the_windows_that_touch_a_missing_sample_are_missing() {
    let windows = Windows::new(&Axis::periodic(10, 0.0, 1.0), 3, 2, 0).unwrap();
    let mut samples = [1.0; 10];
    samples[0] = NAN;
    let averages = average(Isa::detect(), &[windows], &samples);
    let missing: Vec<_> = averages.iter().map(|value| value.is_nan()).collect();
    assert_eq!(missing, [true, false, false, true, true]);
}

#[test]
fn bad_sizes_are_refused() {
    let axis = Axis::bounded(9, 0.0, 1.0);
    assert_eq!(Windows::new(&axis, 0, 1, 0), Err(Error::Window));
    assert_eq!(Windows::new(&axis, 1, 0, 0), Err(Error::Window));
    assert_eq!(Windows::new(&axis, 4, 1, 2), Err(Error::TooFewPoints));
    assert_eq!(Layout::new(&[]), Err(Error::Rank));

    let layout = Layout::new(&[Windows::new(&axis, 5, 1, 0).unwrap()]).unwrap();
    let mut scratch = vec![0.0; layout.scratch_len()];
    let short = layout.average(Isa::SCALAR, &[0.0; 8], &mut [0.0], &mut scratch);
    assert_eq!(short, Err(Error::Length));
    let short = layout.average(Isa::SCALAR, &[0.0; 9], &mut [0.0], &mut scratch[1..]);
    assert_eq!(short, Err(Error::Scratch));
}
