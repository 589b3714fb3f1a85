//! Statements about cost.

use savecheck_fuzz::oracles::growth::{self, Growth};

properties! {
    cases = 64;

    fn memory_and_output_are_linear_in_the_input(case: Growth) {
        growth::growth(&case);
    }
}
