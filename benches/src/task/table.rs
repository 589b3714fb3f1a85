//! The lines of the tables.

/// What a figure should be.
#[derive(Clone, Copy)]
pub(crate) enum Goal {
    AtLeast(f64),
    AtMost(f64),
}

impl Goal {
    pub(crate) fn verdict_on(self, figure: f64) -> String {
        let (goal, is_met) = match self {
            Self::AtLeast(goal) => (format!(">= {goal}"), figure >= goal),
            Self::AtMost(goal) => (format!("<= {goal}"), figure <= goal),
        };
        let outcome = if is_met { "met" } else { "MISSED" };
        format!("{goal} {outcome}")
    }
}

/// A change as a share of the old figure, such as `+10.0%`.
pub(crate) fn percent(change: f64) -> String {
    format!("{:+.1}%", 100.0 * change)
}

pub(crate) fn print_heading(title: &str, columns: &[&str]) {
    println!();
    print_line(title, columns);
}

pub(crate) fn print_line(name: &str, cells: &[&str]) {
    let mut line = format!("{name:46}");
    for cell in cells {
        line += &format!("{cell:>16}");
    }
    println!("{}", line.trim_end());
}
