//! Reading a task, tested as text in, values out.

mod reading;
mod standings;
