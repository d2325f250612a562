//! What the catalogue says of each mistake.

/// How much it means that an edit passes a failing case.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd)]
pub enum Sureness {
    /// Such code is wrong nearly wherever it is found.
    Telling,
    /// Such code is often right, but its edit seldom passes by luck.
    Likely,
    /// Its edit may pass by luck, so other cases must confirm it.
    Common,
    /// The same, and any line has such edits.
    Anywhere,
}

pub struct Entry {
    pub sureness: Sureness,
    pub heading: &'static str,
    pub advice: &'static str,
}

/// Makes `Classic`, so that all that is said of one mistake can stand together.
macro_rules! catalogue {
    ($($name:ident is $sureness:ident {
        heading: $heading:literal, advice: $advice:literal, example: $example:expr,
    })*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
        #[derive(serde::Serialize, serde::Deserialize)]
        pub enum Classic {
            $($name),*
        }

        impl Classic {
            #[cfg(test)]
            pub(super) const EXAMPLES: &[(Self, [&str; 3])] = &[$((Self::$name, $example)),*];

            pub fn entry(self) -> super::entry::Entry {
                match self {
                    $(Self::$name => super::entry::Entry {
                        sureness: super::entry::Sureness::$sureness,
                        heading: $heading,
                        advice: $advice,
                    }),*
                }
            }
        }
    };
}
pub(super) use catalogue;
