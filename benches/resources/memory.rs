//! Time and peak memory as inputs and loops grow.

use std::fs;
use std::time::Instant;

use nestrel::{Context, Result};

use crate::workloads::rounds::{ROUNDS, WORKLOADS};
use crate::workloads::{SCALES, linear_operands, linear_operations, roomy_context};

struct Cost {
    milliseconds: f64,
    /// The highest resident memory above that at the start.
    mebibytes: f64,
}

fn status_in_mebibytes(field: &str) -> f64 {
    let status = fs::read_to_string("/proc/self/status").expect("this benchmark needs Linux");
    let line = status.lines().find_map(|line| line.strip_prefix(field)).unwrap();
    line.trim_end_matches("kB").trim().parse::<f64>().unwrap() / 1024.0
}

/// The best of three runs, each under a fresh context, so that it pays for all its pages.
fn cost<T>(work: impl Fn(&Context) -> Result<T>) -> Cost {
    let mut best = Cost { milliseconds: f64::MAX, mebibytes: f64::MAX };
    for _ in 0..3 {
        // Memory that the heap has kept from earlier work would hide the growth.
        #[cfg(all(target_os = "linux", target_env = "gnu"))]
        #[allow(unsafe_code)]
        // SAFETY: the call has no precondition.
        unsafe {
            libc::malloc_trim(0)
        };
        fs::write("/proc/self/clear_refs", "5").expect("the peak can be reset");
        let (context, resident, start) = (roomy_context(), status_in_mebibytes("VmRSS:"), Instant::now());
        let _result = work(&context).unwrap();
        best.milliseconds = best.milliseconds.min(start.elapsed().as_secs_f64() * 1e3);
        best.mebibytes = best.mebibytes.min(status_in_mebibytes("VmHWM:") - resident);
    }
    best
}

pub(crate) fn scaling() {
    let operands = SCALES.map(linear_operands);
    println!("\nFrom {} to {} states\n", SCALES[0], SCALES[1]);
    println!("{:18} {:>9} {:>9} {:>6} {:>9} {:>9} {:>6}", "", "ms", "ms", "ratio", "MiB", "MiB", "ratio");
    for (name, operation) in linear_operations() {
        let [small, large] = operands.each_ref().map(|operands| cost(|context| operation(operands, context)));
        let growth = |small: f64, large: f64| format!("{small:9.1} {large:9.1} {:6.1}", large / small);
        let (time, memory) =
            (growth(small.milliseconds, large.milliseconds), growth(small.mebibytes, large.mebibytes));
        println!("{name:18} {time} {memory}");
    }
}

pub(crate) fn rounds() {
    println!("\nPeak MiB of incremental inclusion, without and with automatic compaction\n");
    println!("{:17} {:>7} {:>17} {:>9} {:>11}", "", "rounds", "remainder states", "plain", "compacting");
    for (name, make) in WORKLOADS {
        let workload = make();
        for rounds in [ROUNDS / 5, ROUNDS / 2, ROUNDS] {
            let states = workload.eagerly(rounds, &roomy_context()).unwrap().state_count();
            let [plain, compacting] = [false, true]
                .map(|compacts| cost(|context| workload.incrementally(rounds, compacts, context)).mebibytes);
            println!("{name:17} {rounds:7} {states:17} {plain:9.1} {compacting:11.1}");
        }
    }
}
