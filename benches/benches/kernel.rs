//! `cargo bench -p liegauge-benches --features criterion`

use criterion::{BenchmarkId, Criterion, Throughput};
use liegauge_benches::{Options, job};

const POINTS: usize = 1 << 15;

fn measure(criterion: &mut Criterion, name: &str, block: usize, options: &str) {
    let points = POINTS / block * block;
    let input = (0..points).map(|i| (i * i % 1009) as f64 - 504.0).collect();
    let mut run = job(
        name,
        input,
        &Options::new(options.split(' ').chain(["threads=1"])),
    );
    let mut answer = Vec::new();
    let mut group = criterion.benchmark_group(name);
    group.throughput(Throughput::Elements(points as u64));
    group.bench_function(BenchmarkId::from_parameter(options), |timer| {
        timer.iter(|| run(&mut answer))
    });
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    for len in [64, 100, 256, 511, 1009, 1024, 4096] {
        for name in ["spectral", "realfft"] {
            measure(&mut criterion, name, len, &format!("len={len} inner=1"));
        }
    }
    for inner in [1, 256] {
        for (order, accuracy) in [(1, 2), (2, 4), (3, 8)] {
            let options = format!("len=128 inner={inner} order={order} accuracy={accuracy}");
            measure(&mut criterion, "stencil", 128 * inner, &options);
        }
    }
    for norm in ["l1", "l2", "max"] {
        measure(&mut criterion, "norm", 1, &format!("norm={norm}"));
    }
    criterion.final_summary();
}
