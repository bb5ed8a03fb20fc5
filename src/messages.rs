//! The wording of errors. A derive would do the same, but compiling one makes every dependent's
//! first build a quarter longer.

/// Implements `Display` from a format string for each pattern.
macro_rules! messages {
    ($type:ty $(where $parameter:ident: $bound:path)?, $($pattern:pat $(if $guard:expr)? => $message:literal,)+) => {
        impl$(<$parameter: $bound>)? std::fmt::Display for $type {
            #[inline]
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                match self {
                    $($pattern $(if $guard)? => write!(f, $message),)+
                }
            }
        }
    };
}
pub(crate) use messages;
