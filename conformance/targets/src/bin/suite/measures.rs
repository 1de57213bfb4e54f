//! Norms, medians and classes.

use liegauge_kernel::norm::{self, Accumulator, Norm};
use liegauge_kernel::residual::Balance;
use liegauge_kernel::{Result, sweep};

use crate::case::Case;

/// Lengths on both sides of a group of partial sums, and past a block of groups.
const LENS: [usize; 11] = [0, 1, 2, 3, 15, 16, 17, 33, 64, 100, 1100];

fn samples<'a>(case: &mut Case<'a>) -> &'a [f64] {
    let len = case.choose(LENS);
    case.numbers(len)
}

pub fn norm(case: &mut Case) -> Result<()> {
    let values = samples(case);
    for norm in [norm::l1, norm::l2, norm::max, norm::rms] {
        case.put(norm(case.isa, values));
    }
    Ok(())
}

pub fn relative_l2(case: &mut Case) -> Result<()> {
    let (error, reference) = (samples(case), samples(case));
    case.put(norm::relative_l2(case.isa, error, reference));
    Ok(())
}

pub fn accumulator(case: &mut Case) -> Result<()> {
    let norm = case.choose([Norm::L1, Norm::L2, Norm::Max, Norm::Rms]);
    case.given(norm as u8);
    let (first, second) = (samples(case), samples(case));
    let subtracted = case.numbers(second.len());
    let mut total = Accumulator::new(norm);
    total.add(case.isa, first);
    let before = total.clone();
    total.add_difference(case.isa, second, subtracted)?;
    case.put(&[total.value(), total.relative_to(&before)][..]);
    case.put(&[total.count(), total.missing()][..]);
    let mut balance = Balance::new();
    balance.add(case.isa, first, second);
    case.put(&[balance.residual(), balance.terms(), balance.valid_share()][..]);
    Ok(())
}

pub fn relative_residual(case: &mut Case) -> Result<()> {
    let (residual, mut balance) = (samples(case), Balance::new());
    balance.add(case.isa, residual, case.numbers(residual.len()));
    case.put(balance.relative());
    Ok(())
}

pub fn median(case: &mut Case) -> Result<()> {
    let values = samples(case);
    case.put(sweep::median(values));
    Ok(())
}

pub fn classify(case: &mut Case) -> Result<()> {
    let (len, limit) = (
        case.choose([4, 5, 5, 7, 7]),
        case.choose([1e-6_f64, 1e-4, 1e-2, 1e-1]),
    );
    let errors = case.room(len);
    errors.fill_with(|| case.choose([limit.next_down(), limit, limit, limit.next_up()]));
    if let Some(last) = errors.last_mut() {
        let any = case.draw().abs();
        *last = case.choose([any, *last]);
    }
    let class = sweep::classify(case.given(&*errors))?;
    case.put(class as u8);
    Ok(())
}

pub fn self_test(_: &mut Case) -> Result<()> {
    liegauge_kernel::self_test()
}
