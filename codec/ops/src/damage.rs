//! Tells damage to a save from a wrong value in it.
//!
//! A *fault* is a finding about anything but a value: the file's kind, its framing, or a part that
//! cannot be read. *Damage* is a fault that is an error. An edit can put a wrong value right, but
//! only a repair can mend damage.

use savecheck_codec::{Class, Rule, Severity};

/// Whether breaking this rule is a fault, of any severity.
pub(crate) fn is_fault(rule: &Rule) -> bool {
    rule.class != Class::Value
}

/// Whether breaking this rule is damage.
pub(crate) fn is_damage(rule: &Rule) -> bool {
    is_fault(rule) && rule.severity == Severity::Error
}
