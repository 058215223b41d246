//! A setting that breaks a connection.

use crate::diagnosis::{Evidence, Fix};

pub struct NetworkFault {
    pub evidence: Evidence,
    pub fix: Fix,
}
