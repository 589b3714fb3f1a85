//! How faults are declared and switched on.

/// The name and the description of a fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FaultInfo {
    /// A kebab-case name, unique within its format.
    pub name: &'static str,
    /// One line that says what the reader does wrong.
    pub description: &'static str,
}

/// Which of a reader's faults is on, if any.
#[derive(Clone, Copy)]
pub(crate) struct Switch<F>(pub(crate) Option<F>);

impl<F: Copy + PartialEq> Switch<F> {
    /// Tells whether `fault` is the one that is on.
    pub(crate) fn has(self, fault: F) -> bool {
        self.0 == Some(fault)
    }
}

/// Declares a format's `Fault` enum from lines of the form `Variant, "name", "Description.";`.
macro_rules! declare_faults {
    ($($variant:ident, $name:literal, $description:literal;)*) => {
        /// A mistake that this reader can be told to make.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Fault {
            $(#[doc = $description] $variant,)*
        }

        impl Fault {
            /// The name and the description of every fault of this reader.
            pub const LIST: &[$crate::FaultInfo] = &[
                $($crate::FaultInfo { name: $name, description: $description },)*
            ];
        }

        impl std::str::FromStr for Fault {
            type Err = $crate::Error;

            fn from_str(name: &str) -> $crate::Result<Self> {
                match name {
                    $($name => Ok(Self::$variant),)*
                    _ => Err($crate::Error::UnknownFault(name.to_owned())),
                }
            }
        }

        /// Which of this reader's faults is on, if any.
        pub(super) type Faults = $crate::fault::Switch<Fault>;
    };
}

pub(crate) use declare_faults;
