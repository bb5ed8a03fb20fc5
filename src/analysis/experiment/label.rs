//! The name of an instance.

use std::ops::Deref;
use std::sync::Arc;
use std::{fmt, str};

/// The name of an instance. Any string converts into one, and it reads as a `str`.
#[derive(Clone)]
pub struct Label(Text);

#[derive(Clone)]
enum Text {
    Given(Arc<str>),
    /// A number, and how many digits it has. Allocating them would show beside a tiny search.
    Digits([u8; 20], u8),
}

impl Label {
    #[inline]
    pub(super) fn numbered(mut number: usize) -> Self {
        let (mut digits, len) = ([0; 20], number.checked_ilog10().unwrap_or(0) as u8 + 1);
        for digit in digits[..len.into()].iter_mut().rev() {
            (*digit, number) = (b'0' + (number % 10) as u8, number / 10);
        }
        Self(Text::Digits(digits, len))
    }
}

impl<T: Into<Arc<str>>> From<T> for Label {
    fn from(text: T) -> Self {
        Self(Text::Given(text.into()))
    }
}

impl Deref for Label {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        match &self.0 {
            Text::Given(text) => text,
            Text::Digits(digits, len) => {
                str::from_utf8(&digits[..(*len).into()]).unwrap_or_default()
            }
        }
    }
}

impl PartialEq for Label {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl Eq for Label {}

impl fmt::Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self)
    }
}

impl fmt::Debug for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&**self, f)
    }
}
