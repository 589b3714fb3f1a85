//! Every benchmark under criterion, with its time in steps of the yardstick.

use std::time::{Duration, Instant};

use criterion::measurement::{Measurement, ValueFormatter};
use criterion::{Criterion, Throughput};
use savecheck_benches::yardstick::Yardstick;
use savecheck_benches::{DEFAULT_SEED, SEED_VARIABLE, benchmarks};

fn main() {
    let seed = match std::env::var(SEED_VARIABLE) {
        Ok(seed) => seed.parse().expect("the seed is a number"),
        Err(_) => DEFAULT_SEED,
    };
    let mut criterion = Criterion::default()
        .with_measurement(Steps)
        .sample_size(10)
        .nresamples(2000)
        .warm_up_time(Duration::from_millis(50))
        .measurement_time(Duration::from_millis(250))
        .noise_threshold(0.03)
        .configure_from_args();
    for benchmark in benchmarks(seed) {
        let mut group = criterion.benchmark_group(benchmark.input);
        benchmark.run(&mut |bytes, work| {
            group.throughput(Throughput::Bytes(bytes as u64));
            group.bench_function(benchmark.case, |bencher| bencher.iter(&mut *work));
        });
    }
    criterion.final_summary();
}

/// Time as the number of bytes that the yardstick's loop would get through in it.
struct Steps;

impl Measurement for Steps {
    type Intermediate = (Yardstick, Instant);
    type Value = f64;

    fn start(&self) -> Self::Intermediate {
        (Yardstick::now(), Instant::now())
    }

    fn end(&self, (before, start): Self::Intermediate) -> f64 {
        let seconds = start.elapsed().as_secs_f64();
        before.until_now().steps_in(seconds)
    }

    fn add(&self, first: &f64, second: &f64) -> f64 {
        first + second
    }

    fn zero(&self) -> f64 {
        0.0
    }

    fn to_f64(&self, steps: &f64) -> f64 {
        *steps
    }

    fn formatter(&self) -> &dyn ValueFormatter {
        self
    }
}

impl ValueFormatter for Steps {
    fn scale_values(&self, _typical: f64, _steps: &mut [f64]) -> &'static str {
        "steps"
    }

    fn scale_throughputs(&self, _typical: f64, of: &Throughput, steps: &mut [f64]) -> &'static str {
        let &Throughput::Bytes(bytes) = of else {
            unreachable!("every benchmark's throughput is in bytes");
        };
        for value in steps {
            *value = bytes as f64 / *value;
        }
        "yardsticks"
    }

    fn scale_for_machines(&self, _steps: &mut [f64]) -> &'static str {
        "steps"
    }
}
