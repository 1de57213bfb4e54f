use super::*;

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
