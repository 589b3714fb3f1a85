//! Every case under criterion. `cargo xtask bench` runs this and sums it up.

use std::time::Duration;

use criterion::{Criterion, Throughput};

fn main() {
    let mut criterion = Criterion::default()
        .sample_size(10)
        .nresamples(2000)
        .warm_up_time(Duration::from_millis(50))
        .measurement_time(Duration::from_millis(250))
        .configure_from_args();
    for input in savecheck_benches::inputs(savecheck_benches::seed()) {
        let mut group = criterion.benchmark_group(input.name);
        group.throughput(Throughput::Bytes(input.bytes().len() as u64));
        for mut case in savecheck_benches::cases(&input) {
            group.bench_function(case.name, |bencher| bencher.iter(&mut case.run));
        }
    }
}
