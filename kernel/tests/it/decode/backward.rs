use proptest::collection::vec;

use super::*;

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn matches_finite_differences(
        terms in vec((prop_oneof![-2.0..-0.01, 0.01..2.0], -1.0..1.0), 2..6),
        exponent in -900..900,
    ) {
        let scale = libm::scalbn(1.0, exponent);
        let (c, upstream): (Vec<f64>, Vec<f64>) = terms.iter().map(|&(c, g)| (c * scale, g)).unzip();
        let loss = |i: usize, step: f64| {
            let mut c = c.clone();
            c[i] += step * scale;
            let (q, p) = c.split_first_mut().unwrap();
            *q = normalize(p, *q).unwrap();
            c.iter().zip(&upstream).map(|(c, g)| c * g).sum::<f64>()
        };
        let mut grad = upstream.clone();
        let (grad_q, grad_p) = grad.split_at_mut(1);
        Batch::new(&c[1..], &c[..1], Layout::rows(1, c.len() - 1)).unwrap().backward(grad_p, grad_q).unwrap();
        for (i, grad) in grad.into_iter().enumerate() {
            let slope = (loss(i, 1e-6) - loss(i, -1e-6)) / 2e-6;
            prop_assert!((grad * scale - slope).abs() < 1e-6, "{} against {slope}", grad * scale);
        }
    }
}

#[test]
fn faulted_tuples_get_exact_zeros_and_spare_their_neighbours() {
    // Columns: not finite, all zero, disagreeing, and (0, 0 : -2).
    let p = [f64::INFINITY, 0.0, 1.0, 0.0, 1.0, 0.0, 1.0, 0.0];
    let q = [1.0, 0.0, 1.0, -2.0, 1.0, 0.0, 2.0, -2.0];
    let mut grad_p = [NAN, NAN, NAN, 1.0, NAN, NAN, NAN, -3.0];
    let mut grad_q = [NAN, f64::INFINITY, 1.0, 5.0];
    let batch = Batch::new(
        &p,
        &q,
        Layout {
            outer: 1,
            width: 2,
            inner: 4,
        },
    )
    .unwrap();
    batch.backward(&mut grad_p, &mut grad_q).unwrap();
    assert_eq!(
        bits(&grad_p),
        bits(&[0.0, 0.0, 0.0, -0.5, 0.0, 0.0, 0.0, 1.5])
    );
    assert_eq!(bits(&grad_q), [0; 4]);
}
