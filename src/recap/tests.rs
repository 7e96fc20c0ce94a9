//! Journals in, a recap out.
