//! The three versions of anything in a merge, and the basic rule for choosing among them.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Ours,
    Theirs,
}

impl Side {
    pub fn other(self) -> Self {
        match self {
            Self::Ours => Self::Theirs,
            Self::Theirs => Self::Ours,
        }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Versions<T> {
    /// The common ancestor.
    pub base: T,
    pub ours: T,
    pub theirs: T,
}

impl<T> Versions<T> {
    pub fn new(base: T, ours: T, theirs: T) -> Self {
        Self { base, ours, theirs }
    }

    pub fn map<U>(self, mut convert: impl FnMut(T) -> U) -> Versions<U> {
        Versions::new(convert(self.base), convert(self.ours), convert(self.theirs))
    }

    /// Combines each version with the same version of something else.
    pub fn zip_with<U, V>(self, other: Versions<U>, combine: impl Fn(T, U) -> V) -> Versions<V> {
        Versions {
            base: combine(self.base, other.base),
            ours: combine(self.ours, other.ours),
            theirs: combine(self.theirs, other.theirs),
        }
    }

    pub fn each_ref(&self) -> Versions<&T> {
        Versions::new(&self.base, &self.ours, &self.theirs)
    }

    pub fn any(self, test: impl FnMut(T) -> bool) -> bool {
        [self.base, self.ours, self.theirs].into_iter().any(test)
    }

    pub fn on(self, side: Side) -> T {
        match side {
            Side::Ours => self.ours,
            Side::Theirs => self.theirs,
        }
    }
}

impl<T: PartialEq> Versions<T> {
    /// The version to keep, unless each side changed it in its own way.
    pub fn pick(self) -> Option<T> {
        if self.ours == self.base {
            Some(self.theirs)
        } else if self.theirs == self.base || self.theirs == self.ours {
            Some(self.ours)
        } else {
            None
        }
    }
}

impl<T: PartialEq + Copy> Versions<T> {
    /// For layout and other matters that are not worth a conflict.
    pub fn pick_or_ours(self) -> T {
        self.pick().unwrap_or(self.ours)
    }
}

impl<T: PartialEq + Copy> Versions<Option<T>> {
    /// The version to keep. Where the sides disagree or that version is absent, whichever side has one, ours first.
    pub fn pick_present(self) -> Option<T> {
        self.pick().flatten().or(self.ours).or(self.theirs)
    }
}
