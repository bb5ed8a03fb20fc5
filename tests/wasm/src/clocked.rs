//! Time limits, with the host's clock.

use std::time::Duration;

use fewest::{Budget, Search, StopReason};

use crate::{endless, forward_strategies};

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    safe fn milliseconds() -> u32;
}

fn limit(time: Duration) -> Budget {
    Budget::new().time(time).clock(|| Duration::from_millis(milliseconds().into()))
}

#[unsafe(no_mangle)]
extern "C" fn check_a_time_limit_stops_a_search() {
    let (endless, time) = (endless(), Duration::from_millis(50));
    for kind in forward_strategies() {
        let report = Search::new(&endless).budget(limit(time)).run(kind);
        assert_eq!(report.stopped().unwrap().reason, StopReason::Time, "{kind}");
        assert!(report.stats().elapsed >= time, "{kind}");
    }
}

#[unsafe(no_mangle)]
extern "C" fn check_slices_of_time_pause_a_search() {
    let endless = endless();
    for kind in forward_strategies() {
        let mut stepper = Search::new(&&endless).stepper(kind);
        for _ in 0..3 {
            let before = stepper.progress().stats.expanded;
            assert!(stepper.step(limit(Duration::from_millis(10))).is_none(), "{kind}");
            assert!(stepper.progress().stats.expanded > before, "{kind}");
        }
    }
}
