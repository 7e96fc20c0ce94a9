pub struct Entry {
    pub client: String,
    /// Minutes after midnight.
    pub start: u32,
    pub end: u32,
}

impl Entry {
    pub fn minutes(&self) -> u32 {
        self.end.saturating_sub(self.start)
    }
}
